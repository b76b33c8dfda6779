#include "postprocess/report/encoding.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <openssl/evp.h>

#include <memory>
#include <stdexcept>

namespace {

/// stb's own compressor would take longer than a small fill.
[[maybe_unused]] unsigned char* deflate_for_stb(unsigned char* bytes, int size, int* packed_size,
                                                int /*quality*/) {
  const std::string packed =
      wetout::deflate({reinterpret_cast<char*>(bytes), static_cast<std::size_t>(size)});
  *packed_size = static_cast<int>(packed.size());
  auto* copy = static_cast<unsigned char*>(std::malloc(packed.size()));
  if (copy != nullptr) std::ranges::copy(packed, copy);
  return copy;
}

}  // namespace

#ifndef __clang_analyzer__  // it would go through the library's code as if that were ours
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_for_stb
#define STBIW_CRC32(bytes, size) crc32_gzip_refl(0, bytes, size)
#include <stb/stb_image_write.h>

namespace wetout {

std::string deflate(std::string_view bytes) {
  const std::size_t most = bytes.size() + bytes.size() / 64 + 1024;
  const auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(most + ISAL_DEF_LVL1_SMALL);
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.gzip_flag = IGZIP_ZLIB;
  stream.level = 1;
  stream.level_buf = packed.get();
  stream.level_buf_size = ISAL_DEF_LVL1_SMALL;
  stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = packed.get() + ISAL_DEF_LVL1_SMALL;
  stream.avail_out = most;
  if (isal_deflate_stateless(&stream) != COMP_OK)
    throw std::runtime_error("the report cannot be compressed.");
  return {packed.get() + ISAL_DEF_LVL1_SMALL, stream.next_out};
}

std::string base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::string encode_png(const Image& image) {
  const auto rgb = std::make_unique_for_overwrite<std::uint8_t[]>(3 * image.pixels.size());
  for (std::uint8_t* out = rgb.get(); const Colour pixel : image.pixels) {
    for (const unsigned shift : {16U, 8U, 0U}) *out++ = static_cast<std::uint8_t>(pixel >> shift);
  }
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), size);
  };
  stbi_write_force_png_filter = 0;  // flat colours repeat as they are
  if (stbi_write_png_to_func(append, &png, image.width, image.height, 3, rgb.get(), 0) == 0)
    throw std::bad_alloc();
  return png;
}

}  // namespace wetout
