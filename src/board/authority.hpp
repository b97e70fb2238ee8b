// The checks of who may act on a task, and when.
#pragma once

#include <initializer_list>
#include <string_view>

#include "board/records.hpp"

namespace annals::board {

// Each throws `not_lead` or `wrong_status`. `action` completes the message "task 42 cannot be ...".
void require_lead(const Task& task, const Actor& actor, std::string_view action);
void require_owner_or_lead(const Task& task, const Actor& actor, std::string_view action);
void require_status(const Task& task, std::initializer_list<Status> allowed,
                    std::string_view action);
// Pending means neither accepted nor cancelled.
void require_pending(const Task& task, std::string_view action);

}  // namespace annals::board
