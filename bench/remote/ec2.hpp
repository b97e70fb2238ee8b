// A throw-away EC2 instance, made and ended through the user's own `aws` command.
#pragma once

#include "remote/remote.hpp"

namespace annals::bench {

struct InstanceRequest {
  std::string image;  // Empty: Debian 12.
  std::string user;
  std::string allowed_addresses;  // A CIDR range that may reach its port 22.
  bool is_full_scale = false;
  std::int64_t factor = 0;
};

class Instance {
 public:
  // Its key is kept in `folder`.
  Instance(std::string name, std::string folder)
      : name_(std::move(name)), folder_(std::move(folder)) {}
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  // Removes all that start() made, also if that failed half-way, and says what it could not.
  ~Instance();

  [[nodiscard]] Machine start(const InstanceRequest& request, const Stop& stop);
  // Throws if something is left, which may cost money.
  void remove();

 private:
  // NOLINTNEXTLINE(modernize-use-nodiscard): most calls are made for their effect.
  std::string ec2(std::vector<std::string> arguments, const Stop& stop = {}) const;

  std::string name_;
  std::string folder_;
  bool has_key_ = false;
  std::string group_;
  std::string id_;
};

}  // namespace annals::bench
