#include "queuegate/net/x509.hpp"

#include <openssl/bn.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <ctime>
#include <ranges>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/net/owned.hpp"

namespace queuegate::net {
namespace {

void free_stack(STACK_OF(X509) * stack) { sk_X509_free(stack); }

void require_openssl(bool succeeded) {
  if (!succeeded) {
    const char* reason = ERR_reason_error_string(ERR_get_error());
    throw Failure(std::string("cannot make a certificate: ") +
                  (reason != nullptr ? reason : "OpenSSL failed"));
  }
}

Owned<BIO, BIO_free> reader_of(std::string_view text) {
  return Owned<BIO, BIO_free>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

template <typename Write>
std::string written_by(Write write) {
  const Owned<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
  require_openssl(memory && write(memory.get()) == 1);
  std::string text(BIO_ctrl_pending(memory.get()), '\0');
  BIO_read(memory.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

std::time_t unix_seconds(Time time) { return std::chrono::floor<Seconds>(time).time_since_epoch().count(); }

Time time_of(const ASN1_TIME* time) {
  std::tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  return Time(Seconds(timegm(&parts)));
}

Owned<STACK_OF(X509), free_stack> stack_of(const Certificates& certificates) {
  Owned<STACK_OF(X509), free_stack> stack(sk_X509_new_null());
  for (const Certificate& certificate : certificates) {
    sk_X509_push(stack.get(), certificate.raw());
  }
  return stack;
}

const ASN1_OCTET_STRING* alternative_names(const X509* certificate) {
  const int index = X509_get_ext_by_NID(certificate, NID_subject_alt_name, -1);
  return index < 0 ? nullptr : X509_EXTENSION_get_data(X509_get_ext(certificate, index));
}

using Extensions = std::vector<std::pair<int, std::string>>;

void set_random_serial(X509* certificate) {
  constexpr int serial_bits = 127;
  const Owned<BIGNUM, BN_free> serial(BN_new());
  require_openssl(serial && BN_rand(serial.get(), serial_bits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
                  BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr);
}

void add_extensions(X509* certificate, X509* issuer, const Extensions& extensions) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    require_openssl(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
  }
}

// With a null authority, the certificate is self-signed.
KeyPair make_key_pair(const std::string& name, Validity validity, const Extensions& extensions,
                      const KeyPair* authority) {
  const PrivateKey key = PrivateKey::generate();
  const Owned<X509, X509_free> made(X509_new());
  require_openssl(made != nullptr);
  X509* issuer = authority != nullptr ? authority->certificate.raw() : made.get();
  const auto* name_bytes = reinterpret_cast<const unsigned char*>(name.c_str());
  require_openssl(X509_set_version(made.get(), X509_VERSION_3) == 1 &&
                  X509_NAME_add_entry_by_NID(X509_get_subject_name(made.get()), NID_commonName, MBSTRING_UTF8,
                                             name_bytes, -1, -1, 0) == 1 &&
                  X509_set_issuer_name(made.get(), X509_get_subject_name(issuer)) == 1 &&
                  ASN1_TIME_set(X509_getm_notBefore(made.get()), unix_seconds(validity.from)) != nullptr &&
                  ASN1_TIME_set(X509_getm_notAfter(made.get()), unix_seconds(validity.until)) != nullptr &&
                  X509_set_pubkey(made.get(), key.raw()) == 1);
  set_random_serial(made.get());
  add_extensions(made.get(), issuer, extensions);
  require_openssl(X509_sign(made.get(), (authority != nullptr ? authority->key : key).raw(), EVP_sha256()) >
                  0);
  return {.certificate = Certificate::share(made.get()), .key = key};
}

}  // namespace

PrivateKey::PrivateKey(EVP_PKEY* owned) : key_(owned, EVP_PKEY_free) {}

PrivateKey PrivateKey::generate() {
  EVP_PKEY* key = EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256");
  require_openssl(key != nullptr);
  return PrivateKey(key);
}

std::optional<PrivateKey> PrivateKey::parse(std::string_view pem) {
  // OpenSSL would otherwise ask for the passphrase on the terminal.
  const auto no_passphrase = [](char* /*into*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; };
  EVP_PKEY* key = PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_passphrase, nullptr);
  ERR_clear_error();
  return key != nullptr ? std::optional(PrivateKey(key)) : std::nullopt;
}

std::string PrivateKey::pem() const {
  return written_by([this](BIO* out) {
    return PEM_write_bio_PrivateKey(out, raw(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

Certificate::Certificate(X509* owned) : certificate_(owned, X509_free) {}

Certificate Certificate::share(X509* certificate) {
  X509_up_ref(certificate);
  return Certificate(certificate);
}

Certificates Certificate::parse_all(std::string_view pem, OnDamage on_damage) {
  Certificates certificates;
  const auto reader = reader_of(pem);
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr)) {
    certificates.push_back(Certificate(next));
  }
  const bool reached_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  return reached_end || on_damage == OnDamage::keep_earlier ? certificates : Certificates{};
}

std::string Certificate::pem() const {
  return written_by([this](BIO* out) { return PEM_write_bio_X509(out, raw()); });
}

Time Certificate::not_before() const { return time_of(X509_get0_notBefore(raw())); }

Time Certificate::not_after() const { return time_of(X509_get0_notAfter(raw())); }

bool Certificate::belongs_to(const PrivateKey& key) const {
  const bool belongs = X509_check_private_key(raw(), key.raw()) == 1;
  ERR_clear_error();
  return belongs;
}

bool Certificate::names_host(const std::string& host) const {
  return X509_check_host(raw(), host.data(), host.size(), X509_CHECK_FLAG_NEVER_CHECK_SUBJECT, nullptr) == 1;
}

bool Certificate::has_names_of(const Certificate& other) const {
  const ASN1_OCTET_STRING* own = alternative_names(raw());
  const ASN1_OCTET_STRING* others = alternative_names(other.raw());
  return own != nullptr && others != nullptr && ASN1_OCTET_STRING_cmp(own, others) == 0;
}

bool Certificate::is_signed_by(const Certificate& authority) const {
  const bool is_signed = X509_verify(raw(), X509_get0_pubkey(authority.raw())) == 1;
  ERR_clear_error();
  return is_signed;
}

bool Certificate::chains_to(const Certificates& authorities, const Certificates& intermediates,
                            Purpose purpose, Time now) const {
  const auto trusted = stack_of(authorities);
  const auto untrusted = stack_of(intermediates);
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> context(X509_STORE_CTX_new());
  if (!context || X509_STORE_CTX_init(context.get(), nullptr, raw(), untrusted.get()) != 1) {
    return false;
  }
  X509_STORE_CTX_set0_trusted_stack(context.get(), trusted.get());
  X509_STORE_CTX_set_flags(context.get(), X509_V_FLAG_PARTIAL_CHAIN);
  X509_STORE_CTX_set_time(context.get(), 0, unix_seconds(now));
  if (purpose == Purpose::client) {
    X509_STORE_CTX_set_purpose(context.get(), X509_PURPOSE_SSL_CLIENT);
  }
  const bool valid = X509_verify_cert(context.get()) == 1;
  ERR_clear_error();
  return valid;
}

bool Certificate::operator==(const Certificate& other) const { return X509_cmp(raw(), other.raw()) == 0; }

std::string pem_of(const Certificates& certificates) {
  std::string pem;
  for (const Certificate& certificate : certificates) {
    pem += certificate.pem();
  }
  return pem;
}

bool Identity::use_in(SSL_CTX* context) const {
  const auto add_to_chain = [context](const Certificate& certificate) {
    return SSL_CTX_add1_chain_cert(context, certificate.raw()) == 1;
  };
  return SSL_CTX_use_certificate(context, chain.front().raw()) == 1 &&
         SSL_CTX_use_PrivateKey(context, key.raw()) == 1 &&
         std::ranges::all_of(chain | std::views::drop(1), add_to_chain);
}

KeyPair make_authority(const std::string& name, Validity validity) {
  return make_key_pair(name, validity,
                       {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                        {NID_key_usage, "critical,keyCertSign"},
                        {NID_subject_key_identifier, "hash"}},
                       nullptr);
}

KeyPair issue_certificate(const KeyPair& authority, const Strings& hosts, Validity validity) {
  return make_key_pair("queuegate", validity,
                       {{NID_basic_constraints, "critical,CA:FALSE"},
                        {NID_key_usage, "critical,digitalSignature"},
                        {NID_ext_key_usage, "serverAuth,clientAuth"},
                        {NID_authority_key_identifier, "keyid"},
                        {NID_subject_alt_name, "DNS:" + join(hosts, ",DNS:")}},
                       &authority);
}

}  // namespace queuegate::net
