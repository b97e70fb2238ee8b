#include "frontends/http/download.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <array>
#include <exception>
#include <memory>

#include "base/error.hpp"

namespace annals::http {
namespace {

class Transfer {
 public:
  explicit Transfer(const ops::Download& download) : download_(&download) {
    constexpr long max_redirects = 10;
    constexpr long patience_seconds = 60;
    set(CURLOPT_URL, download.url.c_str());
    set(CURLOPT_USERAGENT, "annals/" ANNALS_VERSION);
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, max_redirects);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_CONNECTTIMEOUT, patience_seconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, patience_seconds);
    // Unlike CURLOPT_RESUME_FROM, this accepts a server that sends the whole file.
    if (download.offset > 0) set(CURLOPT_RANGE, fmt::format("{}-", download.offset).c_str());
    // libcurl reads the variables for proxies by itself, but not these.
    set_from_variable(CURLOPT_CAINFO, "SSL_CERT_FILE");
    set_from_variable(CURLOPT_CAPATH, "SSL_CERT_DIR");

    set(CURLOPT_ERRORBUFFER, reason_.data());
    set(CURLOPT_WRITEFUNCTION, on_bytes);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, on_progress);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
  }

  void run() {
    const CURLcode outcome = curl_easy_perform(curl_.get());
    if (failure_) std::rethrow_exception(failure_);
    if (outcome == CURLE_OK || outcome == CURLE_ABORTED_BY_CALLBACK) return;
    throw Error(ErrorCode::io,
                fmt::format("cannot download {}: {}", download_->url,
                            reason_[0] != '\0' ? reason_.data() : curl_easy_strerror(outcome)),
                "run it again to carry on, or install from a folder with --from DIR");
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(curl_.get(), option, value); }

  void set_from_variable(CURLoption option, std::string_view name) {
    const std::string value(download_->environment.get(name));
    if (!value.empty()) set(option, value.c_str());
  }

  void receive(std::string_view bytes) {
    if (!has_begun_) {
      constexpr long partial_content = 206;
      long status = 0;
      curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
      if (status != partial_content) download_->restart();
      has_begun_ = true;
    }
    download_->receive(bytes);
  }

  // An exception must not pass through libcurl.
  static std::size_t on_bytes(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    try {
      transfer.receive({bytes, size});
      return size;
    } catch (...) {
      transfer.failure_ = std::current_exception();
      return 0;
    }
  }

  // Called at least once a second, also while the server is silent.
  static int on_progress(void* self, curl_off_t /*to_receive*/, curl_off_t /*received*/,
                         curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    return static_cast<Transfer*>(self)->download_->stop.requested() ? 1 : 0;
  }

  const ops::Download* download_;
  std::array<char, CURL_ERROR_SIZE> reason_{};
  std::unique_ptr<CURL, void (*)(CURL*)> curl_{curl_easy_init(), curl_easy_cleanup};
  bool has_begun_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void download(const ops::Download& download) { Transfer(download).run(); }

}  // namespace annals::http
