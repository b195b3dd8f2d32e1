// Work for `substep doctor`.

#define TWICE(work) work work
#define EIGHT_TIMES(work) TWICE(TWICE(TWICE(work)))

// Takes as long as `rounds` says. Each is 128 multiply-adds that depend on the last, so that a few milliseconds need
// fewer rounds than the 65,535 after which llvmpipe ends any loop.
kernel void spin(global float* result, uint rounds) {
  float value = get_global_id(0);
  for (uint round = 0; round < rounds; ++round) {
    TWICE(EIGHT_TIMES(EIGHT_TIMES(value = mad(value, 0.999f, 0.5f);)))
  }
  if (value < 0) result[0] = value;  // Never, but the compiler cannot know.
}

kernel void paint_bytes(global uint* pixels, uint count, uint shade) {
  if (get_global_id(0) < count) pixels[get_global_id(0)] = shade;
}

#ifdef __IMAGE_SUPPORT__
kernel void paint_image(write_only image2d_t image, uint count, uint shade) {
  const uint i = get_global_id(0);
  const uint width = get_image_width(image);
  if (i < count) write_imagef(image, (int2)(i % width, i / width), (float4)((shade & 255) / 255.0f));
}
#endif
