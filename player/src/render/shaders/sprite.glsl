// Sprites, circles and glyphs. There is one variant per TEXTURE_COUNT, because a software rasterizer pays for every
// sampler at every pixel.

// The position in the quad, from 0 to 1.
VARYING vec2 v_local;
flat VARYING vec4 v_color;
// The texture region: normalized for a sprite, and in texels for a glyph.
flat VARYING vec4 v_region;
// xy: a circle's thickness and fade, or a texture's tiling. z: a FILL_* value. w: the texture slot.
flat VARYING vec4 v_fill;
// The width of the antialiased edge, as a fraction of the quad's size.
flat VARYING vec2 v_edge_width;

#ifdef VERTEX
uniform mat4 view_projection;
// The world size of a pixel in an orthographic view, and otherwise 0.
uniform float pixel_size;
in vec2 corner;
in vec3 origin;
in vec3 x_edge;
in vec3 y_edge;
in vec4 color;
in vec4 region;
in vec4 fill;

void main() {
    // Axis-aligned edges are not antialiased, so that adjacent tiles have no seam.
    vec2 size = max(vec2(length(x_edge.xy), length(y_edge.xy)), 1e-9);
    bool is_rotated = abs(x_edge.x * x_edge.y) > 1e-3 * size.x * size.x;
    v_edge_width = is_rotated ? pixel_size / size : vec2(0.0);
    v_local = corner + (corner - 0.5) * v_edge_width;
    gl_Position = view_projection * vec4(origin + x_edge * v_local.x + y_edge * v_local.y, 1.0);
    v_color = vec4(color.rgb * color.a, color.a);
    v_region = region;
    v_fill = fill;
}
#else
uniform sampler2D image0, image1, image2, image3, image4, image5, image6, image7;
out vec4 fragment_color;

const float FILL_CIRCLE = 1.0, FILL_SPRITE = 2.0, FILL_GLYPH = 3.0;

// GLSL 1.40 cannot index samplers dynamically.
#define READ_IF_SLOT(slot, image, READ) if (TEXTURE_COUNT > slot && v_fill.w == float(slot)) value = READ(image);
#define READ_TEXTURE(READ) READ_IF_SLOT(0, image0, READ) READ_IF_SLOT(1, image1, READ) READ_IF_SLOT(2, image2, READ) READ_IF_SLOT(3, image3, READ) READ_IF_SLOT(4, image4, READ) READ_IF_SLOT(5, image5, READ) READ_IF_SLOT(6, image6, READ) READ_IF_SLOT(7, image7, READ)
#define SIZE(image) vec2(textureSize(image, 0))
#define SAMPLE(image) textureLod(image, uv, 0.0)

vec2 get_texture_size() {
    vec2 value = vec2(1.0);
    READ_TEXTURE(SIZE)
    return value;
}

vec4 sample_texture(vec2 uv) {
    vec4 value = vec4(0.0);
    READ_TEXTURE(SAMPLE)
    return value;
}

// `local_pixel_size` is the size of a pixel as a fraction of the quad's size.
vec4 sample_region(vec2 local_pixel_size) {
    vec2 texture_size = get_texture_size();
    vec4 region = v_fill.z == FILL_GLYPH ? v_region : v_region * texture_size.xyxy;
    vec2 tile_uv = fract(clamp(v_local, 0.0, 0.99999) * v_fill.xy);
    vec2 texel = region.xy + vec2(tile_uv.x, 1.0 - tile_uv.y) * region.zw;
    vec2 texels_per_pixel = max(local_pixel_size * v_fill.xy * region.zw, 1e-4);

    // Samples are clamped to the region, so that its neighbors in an atlas do not bleed in.
    vec2 min_texel = floor(region.xy + 0.5) + 0.5;
    vec2 max_texel = max(min_texel, floor(region.xy + region.zw + 0.5) - 0.5);
    int sample_count = v_fill.z == FILL_SPRITE && max(texels_per_pixel.x, texels_per_pixel.y) > 1.2 ? 4 : 1;
    if (v_fill.z == FILL_GLYPH) {
        min_texel -= 0.5;
        max_texel += 0.5;
    } else if (sample_count == 1) {
        // Magnified texels stay sharp, and blend over one pixel at their boundaries.
        vec2 boundary = floor(texel + 0.5);
        texel = boundary + clamp((texel - boundary) / texels_per_pixel, -0.5, 0.5);
    }
    vec4 sum = vec4(0.0);
    for (int index = 0; index < sample_count; index++) {
        vec2 offset = sample_count == 1 ? vec2(0.0) : (vec2(index & 1, index >> 1) - 0.5) * 0.5 * texels_per_pixel;
        sum += sample_texture(clamp(texel + offset, min_texel, max_texel) / texture_size);
    }
    return sum / float(sample_count);
}

void main() {
    vec2 local_pixel_size = fwidth(v_local);
    // The distance inward from the inscribed circle, in radii.
    float circle_depth = 1.0 - length(v_local * 2.0 - 1.0);
    float fade = max(max(v_fill.y, 1e-6), length(vec2(dFdx(circle_depth), dFdy(circle_depth))) * 1.5);
    vec2 coverage = clamp(min(v_local, 1.0 - v_local) / max(v_edge_width, 1e-9) + 0.5, 0.0, 1.0);
    fragment_color = v_edge_width.x > 0.0 ? v_color * coverage.x * coverage.y : v_color;
    if (v_fill.z == FILL_CIRCLE) {
        float thickness = v_fill.x;
        fragment_color *= smoothstep(0.0, fade, circle_depth);
        if (thickness < 1.0) fragment_color *= 1.0 - smoothstep(thickness, thickness + fade, circle_depth);
    } else if (TEXTURE_COUNT > 0 && v_fill.z >= FILL_SPRITE) {
        fragment_color *= sample_region(local_pixel_size);
    }
}
#endif
