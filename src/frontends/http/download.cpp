#include "frontends/http/download.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <charconv>
#include <csignal>
#include <future>

#include "base/error.hpp"
#include "base/text.hpp"
#include "frontends/http/upstream.hpp"

namespace annals::http {
namespace {

// SCHEME://CREDENTIALS@HOST:PORT/TARGET
struct Url {
  std::string scheme;
  std::string credentials;
  std::string host;
  int port = 0;
  std::string target;

  [[nodiscard]] std::string origin() const { return fmt::format("{}://{}:{}", scheme, host, port); }
};

// Messages leave the URL out, as it may hold a password.
Url parse_url(std::string_view text, std::string_view what) {
  const auto malformed = [&] {
    return Error(ErrorCode::bad_input, fmt::format("{} is not an http or https URL", what));
  };
  if (!starts_with_one_of(text, {"http://", "https://"})) throw malformed();
  Url url{.scheme = std::string(text.substr(0, text.find(':')))};
  text.remove_prefix(url.scheme.size() + std::string_view("://").size());
  std::string_view authority = text.substr(0, text.find('/'));
  url.target = authority.size() < text.size() ? text.substr(authority.size()) : "/";
  if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
    url.credentials = authority.substr(0, at);
    authority.remove_prefix(at + 1);
  }
  std::int64_t port = url.scheme == "https" ? 443 : 80;
  if (const std::size_t colon = authority.rfind(':');
      colon != std::string_view::npos && !authority.ends_with(']')) {
    port = parse_integer(authority.substr(colon + 1)).value_or(0);
    authority = authority.substr(0, colon);
  }
  if (authority.empty() || port < 1 || port > UINT16_MAX) throw malformed();
  url.host = to_lower(authority);
  url.port = static_cast<int>(port);
  return url;
}

Url redirected(Url from, const std::string& location) {
  if (location.starts_with("//")) return parse_url(from.scheme + ":" + location, "a redirect");
  if (!location.starts_with('/')) return parse_url(location, "a redirect");
  from.target = location;
  return from;
}

// As in curl, the name in lower case comes first.
std::string proxy_setting(const Environment& environment, std::string_view name) {
  const std::string_view value = environment.get(to_lower(name));
  return std::string(value.empty() ? environment.get(name) : value);
}

bool is_exempt_from_proxy(const std::string& host, const Environment& environment) {
  const std::string exempt = to_lower(proxy_setting(environment, "NO_PROXY"));
  return std::ranges::any_of(split(exempt, ','), [&](std::string_view domain) {
    domain = trim(domain);
    if (domain.starts_with('.')) domain.remove_prefix(1);
    return domain == "*" || host == domain || host.ends_with(fmt::format(".{}", domain));
  });
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
    const bool is_escape = text[at] == '%' && end - digits.data() == 2;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return decoded;
}

// Returns how the host is reached, for messages.
std::string choose_route(httplib::Client& client, const Url& url, const Environment& environment) {
  const std::string setting = proxy_setting(environment, "HTTPS_PROXY");
  if (url.scheme != "https" || setting.empty() || is_exempt_from_proxy(url.host, environment))
    return url.host;
  const Url proxy =
      parse_url(contains(setting, "://") ? setting : "http://" + setting, "HTTPS_PROXY");
  client.set_proxy(proxy.host, proxy.port);
  if (const std::size_t colon = proxy.credentials.find(':'); colon != std::string::npos) {
    client.set_proxy_basic_auth(percent_decoded(proxy.credentials.substr(0, colon)),
                                percent_decoded(proxy.credentials.substr(colon + 1)));
  }
  return fmt::format("{} through the proxy {}", url.host, proxy.host);
}

// One request, and its reply.
class Fetch {
 public:
  Fetch(const ops::Download& download, const Url& url)
      : download_(&download),
        target_(url.target),
        client_(url.origin()),
        route_(choose_route(client_, url, download.environment)) {
    send_paths_unchanged(client_);  // A redirect's query is signed.
    client_.set_connection_timeout(std::chrono::seconds(15));
    client_.set_read_timeout(std::chrono::seconds(60));
  }

  // Returns where the file is instead, or nothing when it has arrived or was stopped.
  std::string run() {
    // On another thread, so that this one can stop it while the server is silent.
    std::future<httplib::Error> outcome = std::async(std::launch::async, [this] { return get(); });
    while (outcome.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      if (download_->stop.requested()) client_.stop();
    }
    const httplib::Error error = outcome.get();
    if (failure_) std::rethrow_exception(failure_);
    if (download_->stop.requested()) return {};
    if (error != httplib::Error::Success && location_.empty()) fail(reason_for(error));
    return location_;
  }

 private:
  httplib::Error get() {
    httplib::Headers headers{{"Accept-Encoding", "identity"},
                             {"User-Agent", "annals/" ANNALS_VERSION}};
    if (download_->offset > 0)
      headers.emplace("Range", fmt::format("bytes={}-", download_->offset));
    const auto on_head = [this](const httplib::Response& head) {
      return without_throwing([&] { read_head(head); }) && location_.empty();
    };
    const auto on_bytes = [this](const char* bytes, std::size_t size) {
      return without_throwing([&] { download_->receive({bytes, size}); });
    };
    return client_.Get(target_, headers, on_head, on_bytes).error();
  }

  void read_head(const httplib::Response& head) {
    if (head.status / 100 == 3 && head.has_header("Location")) {
      location_ = head.get_header_value("Location");
    } else if (head.status == 200) {
      download_->restart();
    } else if (head.status != 206) {
      fail(fmt::format("it answered with status {}", head.status));
    }
  }

  // An exception must not pass through cpp-httplib, which would leave its socket in use.
  bool without_throwing(const auto& step) {
    try {
      step();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }

  static std::string reason_for(httplib::Error error) {
    if (error == httplib::Error::Connection || error == httplib::Error::ConnectionTimeout)
      return "no connection could be made";
    if (error == httplib::Error::Read) return "the connection broke";
    if (error == httplib::Error::SSLServerVerification) return "its certificate is not trusted";
    return httplib::to_string(error);
  }

  [[noreturn]] void fail(std::string_view reason) const {
    throw Error(ErrorCode::io, fmt::format("cannot download from {}: {}", route_, reason),
                "run it again to carry on, or install from a folder with --from DIR");
  }

  const ops::Download* download_;
  std::string target_;
  httplib::Client client_;
  std::string route_;
  std::string location_;
  std::exception_ptr failure_;
};

}  // namespace

void download(const ops::Download& download) {
  // OpenSSL writes to a closed socket without suppressing the signal.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // Redirects are followed here, since each host has its own route.
  constexpr int max_redirects = 10;
  Url url = parse_url(download.url, "the address to download from");
  for (int redirects = 0; redirects <= max_redirects; ++redirects) {
    const std::string location = Fetch(download, url).run();
    if (location.empty()) return;
    url = redirected(url, location);
  }
  throw Error(ErrorCode::io, fmt::format("cannot download from {}: too many redirects", url.host));
}

}  // namespace annals::http
