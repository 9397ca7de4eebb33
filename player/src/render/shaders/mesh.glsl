// Lit meshes. Lighting is summed in linear color, approximated with a gamma of 2.

VARYING vec3 v_world_position;
VARYING vec3 v_normal;
VARYING vec2 v_uv;
VARYING vec4 v_color;

#ifdef VERTEX
uniform mat4 view_projection;
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 vertex_color;
in vec3 x_axis;
in vec3 y_axis;
in vec3 z_axis;
in vec3 origin;
in vec4 instance_color;

void main() {
    v_world_position = origin + mat3(x_axis, y_axis, z_axis) * position;
    // The cofactor matrix transforms normals correctly under a non-uniform scale.
    v_normal = normalize(mat3(cross(y_axis, z_axis), cross(z_axis, x_axis), cross(x_axis, y_axis)) * normal);
    v_uv = uv;
    v_color = vec4(sqrt(vertex_color.rgb), vertex_color.a) * instance_color;
    gl_Position = view_projection * vec4(v_world_position, 1.0);
}
#else
uniform mat4 shadow_view_projection;
uniform float light_count;
// In meters, or 0 if there is no shadow map.
uniform float shadow_texel_size;
// Three vectors per light: the position and the range (0 for a directional light), the direction and the outer cone
// cosine, and the linear color and the inner cone cosine.
uniform vec4 lights[3 * MAX_LIGHTS];
uniform sampler2D base_color_texture, shadow_map;
out vec4 fragment_color;

const vec3 SKY_AMBIENT = vec3(0.24, 0.26, 0.31), GROUND_AMBIENT = vec3(0.11, 0.105, 0.1);

// Returns the unshadowed fraction of the first light, with 3x3 percentage-closer filtering.
float sample_shadow_map(vec3 normal) {
    vec3 biased_position = v_world_position + normal * shadow_texel_size * 2.5;
    vec3 clip_position = (shadow_view_projection * vec4(biased_position, 1.0)).xyz;
    // Shadows fade out at the border of the map.
    float shadow_strength = clamp((1.0 - max(abs(clip_position.x), abs(clip_position.y))) * 25.0, 0.0, 1.0);
    if (shadow_strength == 0.0 || clip_position.z > 1.0) return 1.0;
    vec2 center_texel = (clip_position.xy * 0.5 + 0.5) * vec2(textureSize(shadow_map, 0));
    float depth = clip_position.z * 0.5 + 0.5 - 2e-5, lit_weight = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 texel = floor(center_texel) + vec2(x, y);
            vec2 weight = clamp(1.5 - abs(texel + 0.5 - center_texel), 0.0, 1.0);
            lit_weight += weight.x * weight.y * step(depth, texelFetch(shadow_map, ivec2(texel), 0).r);
        }
    }
    return mix(1.0, lit_weight / 4.0, shadow_strength);
}

void main() {
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec4 base_color = v_color;
#ifdef TEXTURED
    base_color *= texture(base_color_texture, v_uv);
    if (base_color.a < 0.02) discard;
#endif
    vec3 irradiance = mix(GROUND_AMBIENT, SKY_AMBIENT, normal.y * 0.5 + 0.5);
    float shadow_factor = shadow_texel_size > 0.0 ? sample_shadow_map(normal) : 1.0;
    for (int index = 0; index < int(light_count); index++) {
        vec4 position_range = lights[3 * index];
        vec4 direction_outer = lights[3 * index + 1];
        vec4 color_inner = lights[3 * index + 2];
        vec3 to_light = -direction_outer.xyz;
        float attenuation = index == 0 ? shadow_factor : 1.0;
        if (position_range.w > 0.0) {
            to_light = normalize(position_range.xyz - v_world_position);
            float falloff = max(1.0 - distance(position_range.xyz, v_world_position) / position_range.w, 0.0);
            attenuation = falloff * falloff * smoothstep(direction_outer.w, color_inner.w, dot(-to_light, direction_outer.xyz));
        }
        irradiance += color_inner.rgb * 0.82 * attenuation * max(dot(normal, to_light), 0.0);
    }
    fragment_color = vec4(min(base_color.rgb * sqrt(irradiance), 1.0) * v_color.a, base_color.a);
}
#endif
