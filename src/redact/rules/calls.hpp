// Functions of common libraries that take a secret by its position. A new one is one row.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace annals::redact {

enum class SecretArgument : std::uint8_t {
  first,
  second,
  last,  // Of two or three: it comes after a user's name.
};

struct SecretCall {
  // In any letter case. Without a bracket it may go on: "bcrypt.hash" covers bcrypt.hashSync.
  std::string_view callee;
  SecretArgument argument;
  std::string_view kind = "password";
};

inline constexpr auto secret_calls = std::to_array<SecretCall>({
    {"auth=(", SecretArgument::last},
    {"auth = (", SecretArgument::last},
    {".auth(", SecretArgument::last},
    {"BasicAuth(", SecretArgument::last},
    {"basic_auth(", SecretArgument::last},
    {"DigestAuth(", SecretArgument::last},
    {"NetworkCredential(", SecretArgument::last},
    {"PasswordCredentials(", SecretArgument::last},
    {"PlainCredentials(", SecretArgument::last},
    {".login(", SecretArgument::last},
    {".getConnection(", SecretArgument::last},
    {"UserPassword(", SecretArgument::last},
    {"bcrypt.hash", SecretArgument::first},
    {"bcrypt.compare", SecretArgument::first},
    {"bcrypt.verify", SecretArgument::first},
    {"bcrypt::hash", SecretArgument::first},
    {"bcrypt::verify", SecretArgument::first},
    {"bcrypt(", SecretArgument::first},
    {"argon2.hash", SecretArgument::first},
    {"hashpw(", SecretArgument::first},
    {"checkpw(", SecretArgument::first},
    {"FromPassword(", SecretArgument::first},
    {"password_hash(", SecretArgument::first},
    {"password_verify(", SecretArgument::first},
    {"hash_password(", SecretArgument::first},
    {"hashPassword(", SecretArgument::first},
    {"make_password(", SecretArgument::first},
    {"check_password(", SecretArgument::first},
    {"Password.create(", SecretArgument::first},
    {"passwordEncoder.", SecretArgument::first},
    {"pwd_context.", SecretArgument::first},
    {"Hash::make(", SecretArgument::first},
    {"SecretString::", SecretArgument::first, "secret"},
    {"SecretStr(", SecretArgument::first, "secret"},
    {"hmac.new(", SecretArgument::first, "secret"},
    {"jwt.sign(", SecretArgument::second, "secret"},
    {"jwt.verify(", SecretArgument::second, "secret"},
    {"jwt.encode(", SecretArgument::second, "secret"},
    {"jwt.decode(", SecretArgument::second, "secret"},
    {"createHmac(", SecretArgument::second, "secret"},
});

}  // namespace annals::redact
