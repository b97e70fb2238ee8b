// A large value that is nearly always at its default, and then takes only a pointer.
#pragma once

#include <memory>

namespace annals {

template <class Value>
class Sparse {
 public:
  Sparse() = default;
  // A copy shares nothing, so that a reference from edit() cannot change both.
  Sparse(const Sparse& other) { *this = other; }
  Sparse(Sparse&&) noexcept = default;
  Sparse& operator=(const Sparse& other) {
    if (this != &other) value_ = other.value_ ? std::make_shared<Value>(*other.value_) : nullptr;
    return *this;
  }
  Sparse& operator=(Sparse&&) noexcept = default;
  ~Sparse() = default;

  const Value& operator*() const {
    static const Value unset;
    return value_ ? *value_ : unset;
  }
  const Value* operator->() const { return &**this; }

  [[nodiscard]] Value& edit() {
    if (value_.use_count() != 1) value_ = std::make_shared<Value>(**this);
    return *value_;
  }
  // Takes the value of `other`, and keeps one copy between them until either is edited.
  void share(const Sparse& other) { value_ = other.value_; }
  [[nodiscard]] bool empty() const { return !value_ || *value_ == Value(); }

  bool operator==(const Sparse& other) const { return value_ == other.value_ || **this == *other; }

 private:
  std::shared_ptr<Value> value_;
};

}  // namespace annals
