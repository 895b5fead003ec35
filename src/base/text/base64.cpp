#include "queuegate/base/text/base64.hpp"

#include <openssl/evp.h>

#include <memory>
#include <vector>

namespace queuegate {

std::string encode_base64(std::string_view bytes) {
  // OpenSSL writes a closing zero, for which a string has room after its last letter.
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  if (text.empty()) {
    return "";
  }
  const std::unique_ptr<EVP_ENCODE_CTX, decltype(&EVP_ENCODE_CTX_free)> decoder(EVP_ENCODE_CTX_new(),
                                                                                &EVP_ENCODE_CTX_free);
  EVP_DecodeInit(decoder.get());
  const std::vector<unsigned char> input(text.begin(), text.end());
  std::vector<unsigned char> output(input.size() + 3);
  int length = 0;
  int last = 0;
  if (EVP_DecodeUpdate(decoder.get(), output.data(), &length, input.data(), static_cast<int>(input.size())) <
          0 ||
      EVP_DecodeFinal(decoder.get(), output.data() + length, &last) < 0) {
    return std::nullopt;
  }
  return std::string(output.begin(), output.begin() + length + last);
}

}  // namespace queuegate
