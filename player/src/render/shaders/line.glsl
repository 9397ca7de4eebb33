// Antialiased lines with round caps and a constant width on the screen.

flat VARYING vec4 v_color;
// The start (xy) and the end (zw), in pixels.
flat VARYING vec4 v_endpoints;
flat VARYING float v_radius;

#ifdef VERTEX
uniform mat4 view_projection;
// In pixels.
uniform vec2 viewport_origin;
uniform vec2 viewport_size;
uniform float pixels_per_point;
in vec2 corner;
in vec3 start;
in vec3 end;
in vec4 color;
in float width;

// If the clip-space `point` is behind the near plane, moves it toward `other` until it is on the plane.
vec4 clip_to_near_plane(vec4 point, vec4 other) {
    float point_distance = point.z + point.w, other_distance = other.z + other.w;
    return point_distance < 0.0 ? mix(point, other, point_distance / (point_distance - other_distance)) : point;
}

void main() {
    vec4 a = view_projection * vec4(start, 1.0), b = view_projection * vec4(end, 1.0);
    bool is_behind_camera = a.z + a.w < 0.0 && b.z + b.w < 0.0;
    vec4 clipped_a = clip_to_near_plane(a, b), clipped_b = clip_to_near_plane(b, a);
    v_endpoints = (vec4(clipped_a.xy / clipped_a.w, clipped_b.xy / clipped_b.w) * 0.5 + 0.5) * viewport_size.xyxy;
    v_radius = width * pixels_per_point * 0.5;
    v_color = vec4(color.rgb * color.a, color.a);
    vec2 tangent = v_endpoints.zw - v_endpoints.xy;
    tangent = dot(tangent, tangent) > 1e-6 ? normalize(tangent) : vec2(1.0, 0.0);
    // The quad has a margin of one pixel for antialiasing.
    vec2 offset = (corner * 2.0 - 1.0) * (v_radius + 1.0);
    vec2 pixel = mix(v_endpoints.xy, v_endpoints.zw, corner.x) + tangent * offset.x + vec2(-tangent.y, tangent.x) * offset.y;
    gl_Position = is_behind_camera ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(pixel / viewport_size * 2.0 - 1.0, 0.0, 1.0);
    // gl_FragCoord is relative to the window.
    v_endpoints += viewport_origin.xyxy;
}
#else
out vec4 fragment_color;

void main() {
    vec2 segment = v_endpoints.zw - v_endpoints.xy, to_fragment = gl_FragCoord.xy - v_endpoints.xy;
    float fraction = clamp(dot(to_fragment, segment) / max(dot(segment, segment), 1e-6), 0.0, 1.0);
    float segment_distance = length(to_fragment - segment * fraction);
    fragment_color = v_color * clamp(v_radius + 0.5 - segment_distance, 0.0, 1.0);
}
#endif
