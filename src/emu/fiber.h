// A function that can pause, go on later on any thread, or be abandoned halfway.
#pragma once

#include <boost/context/fiber.hpp>
#include <cfenv>
#include <new>
#include <utility>

#include "emu/guarded_pages.h"

namespace cairn::emu {

class Fiber {
 public:
  /// Far more than the chip's 32 KiB, since host code has larger frames.
  static constexpr std::size_t kStackBytes = std::size_t{1} << 20;

  Fiber() : stack_(kStackBytes) {}
  ~Fiber() { abandon(); }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Prepares `body` for the next resume, in place of whatever was paused.
  template <class Body>
  void start(Body body) {
    abandon();
    inside_ = Context(std::allocator_arg, BorrowedStack{&stack_}, [this, body](Context&& outside) {
      outside_ = std::move(outside);
      std::fesetenv(FE_DFL_ENV);  // The host may have turned subnormal numbers off.
      body();
      return std::move(outside_);
    });
  }

  /// Runs the body until it pauses or returns.
  void resume() { inside_ = std::move(inside_).resume(); }

  /// Called by the body, or by the handler of a signal that it raised.
  void pause() { outside_ = std::move(outside_).resume(); }

  [[nodiscard]] const GuardedPages& stack() const { return stack_; }

 private:
  using Context = boost::context::fiber;

  struct BorrowedStack {
    const GuardedPages* pages;
    [[nodiscard]] boost::context::stack_context allocate() const {
      boost::context::stack_context stack;
      stack.size = pages->size();
      stack.sp = pages->data() + pages->size();
      return stack;
    }
    void deallocate(boost::context::stack_context& /*stack*/) const {}
  };

  /// Destroying a paused context would unwind it, which a kernel that has crashed does not survive.
  void abandon() { new (&inside_) Context(); }

  GuardedPages stack_;
  Context inside_;
  Context outside_;
};

}  // namespace cairn::emu
