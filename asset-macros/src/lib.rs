//! The macros that turn a game's cooked assets into typed constants.
