#include "http/client.h"

#include <curl/curl.h>

#include <array>
#include <ctime>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"
#include "sandbox/interrupt.h"

namespace cairn::http {
namespace {

constexpr long kMostConnectSeconds = 15;
constexpr std::size_t kMostErrorBytes = 64 * kKiB;

Response::Fault fault_of(CURLcode code) {
  switch (code) {
    case CURLE_OK:
      return Response::Fault::kNone;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:  // Only connecting has a limit that libcurl keeps.
      return Response::Fault::kUnreachable;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return Response::Fault::kUntrusted;
    default:
      return Response::Fault::kBroken;
  }
}

/// libcurl's callbacks only collect, so that no exception has to pass through it.
class Transfer {
 public:
  /// `body` must outlive it.
  Transfer(const Url& url, Headers headers, const std::string& body) {
    if (!easy_ || !multi_) throw InternalError("cannot start libcurl");
    if (!body.empty()) headers.emplace("content-type", "application/json");
    headers["user-agent"] = "cairn/" + std::string(version());
    headers["expect"] = "";  // Else a large body waits for a "100 Continue" that many servers never send.
    for (const auto& [name, value] : headers) {
      header_list_.reset(curl_slist_append(header_list_.release(), (name + ": " + value).c_str()));
    }
    set(CURLOPT_URL, url.whole().c_str());
    if (url.is_loopback()) set(CURLOPT_NOPROXY, "*");
    set(CURLOPT_HTTPHEADER, header_list_.get());
    if (!body.empty()) {
      set(CURLOPT_POSTFIELDS, body.data());
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    }
    set(CURLOPT_CONNECTTIMEOUT, kMostConnectSeconds);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_ERRORBUFFER, error_text_.data());
    set(CURLOPT_HEADERFUNCTION, &Transfer::on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &Transfer::on_body);
    set(CURLOPT_WRITEDATA, this);
    curl_multi_add_handle(multi_.get(), easy_.get());
  }
  ~Transfer() { curl_multi_remove_handle(multi_.get(), easy_.get()); }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  Response run(sandbox::Deadline deadline, const std::function<bool(std::string_view)>& receive) {
    while (true) {
      sandbox::throw_if_interrupted();
      int running = 0;
      if (const CURLMcode code = curl_multi_perform(multi_.get(), &running); code != CURLM_OK) {
        throw InternalError(std::string("libcurl failed: ") + curl_multi_strerror(code));
      }
      if (!hand_over(receive)) break;
      if (running == 0) {
        note_result();
        break;
      }
      if (sandbox::Clock::now() >= deadline) {
        response_.fault = Response::Fault::kTimedOut;
        break;
      }
      curl_multi_poll(multi_.get(), nullptr, 0, 100, nullptr);
    }
    return std::move(response_);
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode code = curl_easy_setopt(easy_.get(), option, value); code != CURLE_OK) {
      throw InternalError(std::string("libcurl refused a setting: ") + curl_easy_strerror(code));
    }
  }

  static std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    const std::string_view line(bytes, count);
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      static_cast<Transfer*>(self)->response_.headers[to_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
    return count;
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    static_cast<Transfer*>(self)->arrived_.append(bytes, count);
    return count;
  }

  /// Returns whether more of the body is wanted.
  bool hand_over(const std::function<bool(std::string_view)>& receive) {
    long status = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    response_.status = static_cast<int>(status);
    const std::string piece = std::exchange(arrived_, {});
    if (response_.is_success()) return piece.empty() || receive(piece);
    response_.error_body += piece.substr(0, kMostErrorBytes - response_.error_body.size());
    return response_.error_body.size() < kMostErrorBytes;
  }

  void note_result() {
    int queued = 0;
    const CURLMsg* message = curl_multi_info_read(multi_.get(), &queued);
    const CURLcode code = message != nullptr ? message->data.result : CURLE_RECV_ERROR;
    response_.fault = fault_of(code);
    if (code != CURLE_OK) response_.fault_text = error_text_[0] != 0 ? error_text_.data() : curl_easy_strerror(code);
  }

  Response response_;
  std::string arrived_;
  std::array<char, CURL_ERROR_SIZE> error_text_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> header_list_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
};

}  // namespace

Response send(const Url& url, const Headers& headers, const std::string& body, sandbox::Deadline deadline,
              const std::function<bool(std::string_view)>& receive) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw InternalError(std::string("cannot start libcurl: ") + curl_easy_strerror(started));
  return Transfer(url, headers, body).run(deadline, receive);
}

double seconds_until(const std::string& http_date) {
  return std::difftime(curl_getdate(http_date.c_str(), nullptr), std::time(nullptr));
}

}  // namespace cairn::http
