// Programs that take a password after a flag which means something else to other programs.
// Flags that say what they take, such as --password, need no row.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace annals::redact {

enum class PasswordForm : std::uint8_t {
  attached,    // -pSECRET only: after "-p " comes something else.
  argument,    // -p SECRET or -pSECRET
  after_user,  // -u user:SECRET
};

struct PasswordCommand {
  std::string_view program;  // The start of its name: "mysql" covers mysqldump.
  std::string_view short_flag;
  PasswordForm form;
  std::string_view long_flags;  // Between spaces.
};

inline constexpr auto password_commands = std::to_array<PasswordCommand>({
    {"mysql", "-p", PasswordForm::attached},
    {"mariadb", "-p", PasswordForm::attached},
    {"curl", "-u", PasswordForm::after_user, "--user --proxy-user"},
    {"sshpass", "-p", PasswordForm::argument},
    {"docker login", "-p", PasswordForm::argument},
    {"podman login", "-p", PasswordForm::argument},
    {"registry login", "-p", PasswordForm::argument},
    {"az login", "-p", PasswordForm::argument},
    {"oc login", "-p", PasswordForm::argument},
    {"redis-cli", "-a", PasswordForm::argument, "--pass"},
    {"valkey-cli", "-a", PasswordForm::argument, "--pass"},
    {"mongo", "-p", PasswordForm::argument},
    {"sqlcmd", "-P", PasswordForm::argument},
    {"ldap", "-w", PasswordForm::argument},
    {"unzip", "-P", PasswordForm::argument},
    {"zip ", "-P", PasswordForm::argument},
    {"keytool", "-storepass", PasswordForm::argument, "-keypass"},
});

}  // namespace annals::redact
