// Renders the depth of meshes into the shadow map.

#ifdef VERTEX
uniform mat4 view_projection;
in vec3 position;
in vec3 x_axis;
in vec3 y_axis;
in vec3 z_axis;
in vec3 origin;

void main() {
    gl_Position = view_projection * vec4(origin + mat3(x_axis, y_axis, z_axis) * position, 1.0);
}
#else
void main() {}
#endif
