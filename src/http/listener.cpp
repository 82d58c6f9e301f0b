#include "http/listener.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <microhttpd.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <semaphore>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace cairn::http {
namespace {

constexpr unsigned kMostConnections = 512;
constexpr unsigned kIdleSeconds = 30;
constexpr std::size_t kConnectionBytes = 64 * kKiB;  // Holds the request line and all headers.
constexpr std::uint64_t kSmallBodyBytes = 64 * kKiB;
constexpr std::size_t kMostParameters = 64;
constexpr std::ptrdiff_t kMostLargeBodies = 16;

using LargeBodies = std::counting_semaphore<kMostLargeBodies>;

struct Shared {
  ListenerSettings settings;
  Handlers handlers;
  LargeBodies large_bodies{kMostLargeBodies};
};

std::string address_text(const sockaddr* address) {
  std::array<char, NI_MAXHOST> host{};
  const socklen_t size = address->sa_family == AF_INET6 ? sizeof(sockaddr_in6) : sizeof(sockaddr_in);
  ::getnameinfo(address, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return host.data();
}

std::string decoded(std::string text) {
  text.resize(MHD_http_unescape(text.data()));
  return text;
}

/// One request, from its headers to its reply.
class Exchange {
 public:
  Exchange(Shared& shared, MHD_Connection* connection, const char* path, const std::string& method)
      : shared_(shared), connection_(connection) {
    request_.method = method == "HEAD" ? "GET" : method;
    for (const std::string& part : split(path, '/')) {
      if (!part.empty()) request_.path.push_back(decoded(part));
    }
    request_.address =
        address_text(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    MHD_get_connection_values(connection, static_cast<MHD_ValueKind>(MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND),
                              &Exchange::on_value, &request_);
    request_.query_size = request_.parameters.size();
    request_.is_form = to_lower(request_.header("content-type")).starts_with("multipart/form-data");
    if (request_.is_form) form_.reset(MHD_create_post_processor(connection, 16 * kKiB, &Exchange::on_form_part, this));
  }

  ~Exchange() {
    if (has_large_place_) shared_.large_bodies.release();
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  MHD_Result begin() {
    const std::uint64_t declared = std::strtoull(request_.header("content-length").c_str(), nullptr, 10);
    refusal_ = shared_.handlers.admit(request_);
    if (!refusal_ && declared > most_bytes()) refuse_as_too_large();
    // A client that is already sending may miss a reply that comes before it has finished.
    const bool can_tell_now = !request_.header("expect").empty() || declared > most_drained_bytes();
    return refusal_ && can_tell_now ? send(*std::exchange(refusal_, {})) : MHD_YES;
  }

  MHD_Result take(std::string_view piece) {
    const bool was_small = received_bytes_ <= kSmallBodyBytes;
    received_bytes_ += piece.size();
    if (!refusal_ && received_bytes_ > most_bytes()) refuse_as_too_large();
    if (!refusal_) keep(piece);
    if (!refusal_ && was_small && received_bytes_ > kSmallBodyBytes) admit_large_body();
    if (refusal_) std::string().swap(request_.body);
    return received_bytes_ > most_drained_bytes() ? MHD_NO : MHD_YES;
  }

  MHD_Result finish() {
    if (form_ && MHD_destroy_post_processor(form_.release()) != MHD_YES && !refusal_) refuse(400, kBadForm);
    if (!refusal_ && request_.body.size() > shared_.settings.most_body_bytes) refuse_as_too_large();
    return send(refusal_ ? *refusal_ : shared_.handlers.respond(request_));
  }

 private:
  static constexpr const char* kBadForm = "the form is malformed, or has too many fields or more than one file";

  [[nodiscard]] std::uint64_t most_bytes() const {
    return shared_.settings.most_body_bytes + (request_.is_form ? kSmallBodyBytes : 0);
  }
  [[nodiscard]] std::uint64_t most_drained_bytes() const { return 2 * most_bytes() + 16 * kMiB; }

  void refuse(int status, const std::string& cause) { refusal_ = shared_.handlers.refuse(request_, status, cause); }

  void refuse_as_too_large() {
    refuse(413, "the upload is larger than the limit of " + format_bytes(shared_.settings.most_body_bytes));
  }

  void keep(std::string_view piece) {
    if (!request_.is_form) {
      request_.body += piece;
    } else if (!form_ || MHD_post_process(form_.get(), piece.data(), piece.size()) != MHD_YES) {
      refuse(400, kBadForm);
    }
  }

  void admit_large_body() {
    refusal_ = shared_.handlers.admit_large_body(request_);
    has_large_place_ = !refusal_ && shared_.large_bodies.try_acquire();
    if (!refusal_ && !has_large_place_) refuse(503, "too many uploads are under way. Try again shortly.");
  }

  MHD_Result send(const Reply& reply) {
    MHD_Response* response =
        MHD_create_response_from_buffer(reply.body.size(), const_cast<char*>(reply.body.data()), MHD_RESPMEM_MUST_COPY);
    if (response == nullptr) return MHD_NO;
    if (!reply.content_type.empty()) MHD_add_response_header(response, "Content-Type", reply.content_type.c_str());
    for (const auto& [name, value] : reply.headers) MHD_add_response_header(response, name.c_str(), value.c_str());
    const MHD_Result queued = MHD_queue_response(connection_, reply.status, response);
    MHD_destroy_response(response);
    return queued;
  }

  static MHD_Result on_value(void* closure, MHD_ValueKind kind, const char* name, const char* value) {
    Request& request = *static_cast<Request*>(closure);
    const std::string text = value != nullptr ? value : "";
    if (kind == MHD_HEADER_KIND) {
      std::string& all = request.headers[to_lower(name)];
      all += (all.empty() ? "" : ", ") + text;
    } else if (request.parameters.size() < kMostParameters) {
      request.parameters.emplace_back(decoded(name), decoded(text));
    }
    return MHD_YES;
  }

  static MHD_Result on_form_part(void* closure, MHD_ValueKind /*kind*/, const char* name, const char* file_name,
                                 const char* /*type*/, const char* /*encoding*/, const char* bytes,
                                 std::uint64_t offset, std::size_t size) {
    Request& request = static_cast<Exchange*>(closure)->request_;
    if (name == nullptr) return MHD_NO;
    if (file_name != nullptr) {
      if (offset != request.body.size()) return MHD_NO;
      request.file_name = file_name;
      request.body.append(bytes, size);
      return MHD_YES;
    }
    // The library may announce a field with no bytes, and then give them from the same offset.
    const bool is_new =
        offset == 0 && (request.parameters.size() == request.query_size || request.parameters.back().first != name ||
                        !request.parameters.back().second.empty());
    if (is_new) request.parameters.emplace_back(name, "");
    request.parameters.back().second.append(bytes, size);
    return request.parameters.size() <= kMostParameters && offset + size <= kSmallBodyBytes ? MHD_YES : MHD_NO;
  }

  Shared& shared_;
  MHD_Connection* connection_;
  Request request_;
  std::unique_ptr<MHD_PostProcessor, decltype(&MHD_destroy_post_processor)> form_{nullptr, MHD_destroy_post_processor};
  std::uint64_t received_bytes_ = 0;
  bool has_large_place_ = false;
  std::optional<Reply> refusal_;
};

MHD_Result on_request(void* shared, MHD_Connection* connection, const char* path, const char* method,
                      const char* /*version*/, const char* piece, std::size_t* piece_bytes, void** slot) try {
  if (*slot == nullptr) {
    *slot = new Exchange(*static_cast<Shared*>(shared), connection, path, method);
    return static_cast<Exchange*>(*slot)->begin();
  }
  Exchange& exchange = *static_cast<Exchange*>(*slot);
  return *piece_bytes == 0 ? exchange.finish() : exchange.take({piece, std::exchange(*piece_bytes, 0)});
} catch (const std::exception&) {
  return MHD_NO;
}

void on_completed(void* /*shared*/, MHD_Connection* /*connection*/, void** slot, MHD_RequestTerminationCode /*how*/) {
  delete static_cast<Exchange*>(std::exchange(*slot, nullptr));
}

/// Decoding waits until the path is split, so that %2F stays within a part.
std::size_t leave_escaped(void* /*closure*/, MHD_Connection* /*connection*/, char* text) { return std::strlen(text); }

Descriptor listen_on(const ListenerSettings& settings) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot listen on {} port {}: {}", settings.host, settings.port, cause));
  };
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int code = ::getaddrinfo(settings.host.c_str(), std::to_string(settings.port).c_str(), &hints, &found))
    throw refusal(::gai_strerror(code));
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(found, ::freeaddrinfo);
  Descriptor socket(::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int yes = 1;
  if (!socket.is_open() || ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes)) != 0 ||
      ::bind(socket.get(), found->ai_addr, found->ai_addrlen) != 0 || ::listen(socket.get(), SOMAXCONN) != 0) {
    throw refusal(errno_text());
  }
  return socket;
}

}  // namespace

std::string Request::parameter(std::string_view name) const {
  const auto found =
      std::ranges::find(parameters, name, [](const auto& pair) -> std::string_view { return pair.first; });
  return found != parameters.end() ? found->second : "";
}

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

struct Listener::State {
  Shared shared;
  std::string url;
  std::unique_ptr<MHD_Daemon, decltype(&MHD_stop_daemon)> daemon{nullptr, MHD_stop_daemon};
};

Listener::Listener(const ListenerSettings& settings, Handlers handlers)
    : state_(new State{{settings, std::move(handlers)}}) {
  const Descriptor socket = listen_on(settings);
  sockaddr_in6 bound{};  // The port has the same place in both families.
  socklen_t size = sizeof(bound);
  ::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&bound), &size);
  const std::string host = address_text(reinterpret_cast<sockaddr*>(&bound));
  state_->url =
      fmt::format("http://{}:{}", bound.sin6_family == AF_INET6 ? "[" + host + "]" : host, ntohs(bound.sin6_port));

  const std::array options = {
      MHD_OptionItem{MHD_OPTION_LISTEN_SOCKET, ::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0)},
      MHD_OptionItem{MHD_OPTION_CONNECTION_LIMIT, kMostConnections},
      MHD_OptionItem{MHD_OPTION_PER_IP_CONNECTION_LIMIT, settings.most_connections_of_address},
      MHD_OptionItem{MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds},
      MHD_OptionItem{MHD_OPTION_CONNECTION_MEMORY_LIMIT, kConnectionBytes},
      MHD_OptionItem{MHD_OPTION_NOTIFY_COMPLETED, reinterpret_cast<std::intptr_t>(&on_completed)},
      MHD_OptionItem{MHD_OPTION_UNESCAPE_CALLBACK, reinterpret_cast<std::intptr_t>(&leave_escaped)},
      MHD_OptionItem{MHD_OPTION_END}};
  constexpr unsigned kFlags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
  state_->daemon.reset(MHD_start_daemon(kFlags, 0, nullptr, nullptr, &on_request, &state_->shared, MHD_OPTION_ARRAY,
                                        options.data(), MHD_OPTION_END));
  if (!state_->daemon) throw InternalError("cannot start the HTTP server: " + errno_text());
}

Listener::~Listener() = default;

std::string Listener::url() const { return state_->url; }

}  // namespace cairn::http
