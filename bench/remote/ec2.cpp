#include "remote/ec2.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"

namespace annals::bench {
namespace {

constexpr const char* debian_image = "resolve:ssm:/aws/service/debian/release/12/latest/amd64";
// Should this process be killed, the instance still ends.
constexpr const char* self_destruct = "#!/bin/sh\nshutdown -h +720\n";

struct InstanceSize {
  const char* type;
  int disk_gb;
};

InstanceSize size_for(const InstanceRequest& request) {
  if (request.factor >= 10) return {"m6i.4xlarge", 300};
  return request.is_full_scale ? InstanceSize{"m6i.2xlarge", 100} : InstanceSize{"m6i.large", 30};
}

}  // namespace

std::string Instance::ec2(std::vector<std::string> arguments, const Stop& stop) const {
  arguments.insert(arguments.begin(), {"aws", "--output", "text", "ec2"});
  const Command command{.words = arguments,
                        .environment = Environment::of_process(),
                        .error_path = folder_ + "/aws.txt"};
  const Captured captured = capture(command, stop);
  if (captured.status != 0)
    throw Error(ErrorCode::io, fmt::format("aws ec2 {} failed: {}", arguments[4],
                                           one_line(read_file(command.error_path, 1 << 20), 400)));
  return std::string(trim(captured.output));
}

Machine Instance::start(const InstanceRequest& request, const Stop& stop) {
  const std::string key = ec2({"create-key-pair", "--key-name", name_, "--query", "KeyMaterial"});
  has_key_ = true;
  File::open_to_write(folder_ + "/key").write(key + "\n");
  group_ = ec2({"create-security-group", "--group-name", name_, "--description", "annals-bench",
                "--query", "GroupId"});
  ec2({"authorize-security-group-ingress", "--group-id", group_, "--protocol", "tcp", "--port",
       "22", "--cidr", request.allowed_addresses});
  const InstanceSize size = size_for(request);
  id_ =
      ec2({"run-instances", "--image-id", request.image.empty() ? debian_image : request.image,
           "--instance-type", size.type, "--key-name", name_, "--security-group-ids", group_,
           "--instance-initiated-shutdown-behavior", "terminate", "--user-data", self_destruct,
           "--block-device-mappings",
           fmt::format(
               "DeviceName=/dev/xvda,Ebs={{VolumeSize={},VolumeType=gp3,DeleteOnTermination=true}}",
               size.disk_gb),
           "--tag-specifications",
           fmt::format("ResourceType=instance,Tags=[{{Key=Name,Value={}}}]", name_), "--query",
           "Instances[0].InstanceId"});
  fmt::print(stderr, "Started {}, a {}\n", id_, size.type);
  ec2({"wait", "instance-running", "--instance-ids", id_}, stop);
  const std::string address = ec2({"describe-instances", "--instance-ids", id_, "--query",
                                   "Reservations[0].Instances[0].PublicIpAddress"},
                                  stop);
  return {fmt::format("{}@{}", request.user, address),
          {"-i", folder_ + "/key", "-o", "StrictHostKeyChecking=accept-new", "-o",
           fmt::format("UserKnownHostsFile=\"{}/known_hosts\"", folder_)}};
}

void Instance::remove() {
  remove_tree(folder_ + "/key");
  if (!group_.empty()) {
    // The answer that held its id may have been lost.
    if (id_.empty())
      id_ = ec2({"describe-instances", "--filters", "Name=tag:Name,Values=" + name_, "--query",
                 "Reservations[].Instances[].InstanceId"});
    if (!id_.empty()) {
      ec2({"terminate-instances", "--instance-ids", id_});
      ec2({"wait", "instance-terminated", "--instance-ids", id_});
    }
    ec2({"delete-security-group", "--group-id", group_});
    group_.clear();
  }
  if (has_key_) ec2({"delete-key-pair", "--key-name", name_});
  has_key_ = false;
}

Instance::~Instance() {
  try {
    remove();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\nhint:  look for what is named %s in EC2, and remove it\n",
                 error.what(), name_.c_str());
  }
}

}  // namespace annals::bench
