//! rule-api
