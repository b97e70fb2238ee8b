// Programs that take a secret by its position, on their input, or after a flag which means
// something else to other programs. Flags that say what they take, such as --password, need no row.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace annals::redact {

enum class SecretPlace : std::uint8_t {
  attached,    // -pSECRET only: after "-p " comes something else.
  after_flag,  // -p SECRET or -pSECRET
  after_user,  // -u user:SECRET
  first,       // The first operand.
  second,      // The second operand.
  last,        // The last operand, if the flag's letter is among the options.
  after_name,  // NAME SECRET, if the name is a secret's.
  in_pairs,    // Each name=SECRET.
  in_login,    // user/SECRET@host
  input,       // What is piped in, or given as a here-string or a here-document.
};

struct SecretCommand {
  // Its first words, the first of which may go on: "mysql" covers mysqldump.
  std::string_view words;
  SecretPlace place;
  std::string_view flags;  // Between spaces.
  std::string_view kind = "password";
};

inline constexpr auto secret_commands = std::to_array<SecretCommand>({
    {"mysql", SecretPlace::attached, "-p"},
    {"mariadb", SecretPlace::attached, "-p"},
    {"7z ", SecretPlace::attached, "-p"},
    {"rar ", SecretPlace::attached, "-p"},
    {"unrar", SecretPlace::attached, "-p"},
    {"curl", SecretPlace::after_user, "-u -U --user --proxy-user"},
    {"http -", SecretPlace::after_user, "-a --auth"},
    {"lftp", SecretPlace::after_user, "-u"},
    {"smbclient", SecretPlace::after_user, "-U --user"},
    {"sshpass", SecretPlace::after_flag, "-p"},
    {"login -", SecretPlace::after_flag, "-p"},
    {"docker login", SecretPlace::after_flag, "-p"},
    {"podman login", SecretPlace::after_flag, "-p"},
    {"registry login", SecretPlace::after_flag, "-p"},
    {"oc login", SecretPlace::after_flag, "-p"},
    {"redis-cli", SecretPlace::after_flag, "-a --pass AUTH"},
    {"valkey-cli", SecretPlace::after_flag, "-a --pass AUTH"},
    {"mongo", SecretPlace::after_flag, "-p"},
    {"cqlsh", SecretPlace::after_flag, "-p"},
    {"cypher-shell", SecretPlace::after_flag, "-p"},
    {"mosquitto_", SecretPlace::after_flag, "-P"},
    {"ipmitool", SecretPlace::after_flag, "-P"},
    {"twine upload", SecretPlace::after_flag, "-p"},
    {"useradd", SecretPlace::after_flag, "-p"},
    {"sqlcmd", SecretPlace::after_flag, "-P"},
    {"ldap", SecretPlace::after_flag, "-w"},
    {"unzip", SecretPlace::after_flag, "-P"},
    {"zip ", SecretPlace::after_flag, "-P"},
    {"keytool", SecretPlace::after_flag, "-storepass -keypass -srcstorepass -deststorepass"},
    {"jarsigner", SecretPlace::after_flag, "-storepass -keypass"},
    {"openssl", SecretPlace::after_flag, "-k -K -hmac"},
    {"ssh-keygen", SecretPlace::after_flag, "-N -P"},
    {"mysqladmin", SecretPlace::after_flag, "password"},
    {"nmcli", SecretPlace::after_flag, "password wifi-sec.psk"},
    {"add-generic-password", SecretPlace::after_flag, "-w"},
    {"unlock-keychain", SecretPlace::after_flag, "-p"},
    {"ConvertTo-SecureString", SecretPlace::first},
    {"nuget push", SecretPlace::after_flag, "-k", "key"},
    {"secret set", SecretPlace::after_flag, "-b --body --value", "secret"},
    {"secretsmanager", SecretPlace::after_flag, "--secret-string", "secret"},
    {"vault login", SecretPlace::first, "", "token"},
    {"cargo login", SecretPlace::first, "", "token"},
    {"add-authtoken", SecretPlace::first, "", "token"},
    {"operator unseal", SecretPlace::first, "", "key"},
    {"rabbitmqctl add_user", SecretPlace::second},
    {"rabbitmqctl change_password", SecretPlace::second},
    {"net user", SecretPlace::second},
    {"wpa_passphrase", SecretPlace::second},
    {"htpasswd", SecretPlace::last, "b"},
    {"mosquitto_passwd", SecretPlace::last, "b"},
    {"config set", SecretPlace::after_name},
    {"configure set", SecretPlace::after_name},
    {"git config", SecretPlace::after_name},
    {"poetry config", SecretPlace::after_name},
    {"secrets set", SecretPlace::after_name},
    {"user-secrets set", SecretPlace::after_name},
    {"secrets set", SecretPlace::in_pairs, "", "secret"},
    {"vault kv put", SecretPlace::in_pairs, "", "secret"},
    {"vault kv patch", SecretPlace::in_pairs, "", "secret"},
    {"secret generic", SecretPlace::in_pairs, "", "secret"},
    {"sqlplus", SecretPlace::in_login},
    {"--password-stdin", SecretPlace::input},
    {"--passphrase-fd", SecretPlace::input},
    {"--token-stdin", SecretPlace::input, "", "token"},
    {"--with-token", SecretPlace::input, "", "token"},
    {"chpasswd", SecretPlace::input},
    {"smbpasswd", SecretPlace::input},
    {"passwd ", SecretPlace::input},
    {"sudo -S", SecretPlace::input},
    {"sudo -kS", SecretPlace::input},
    {"kinit", SecretPlace::input},
    {"cryptsetup", SecretPlace::input},
    {"secret set", SecretPlace::input, "", "secret"},
    {"secret put", SecretPlace::input, "", "secret"},
    {"secret create", SecretPlace::input, "", "secret"},
    {"gcloud secrets", SecretPlace::input, "", "secret"},
    {"vercel env add", SecretPlace::input, "", "secret"},
});

}  // namespace annals::redact
