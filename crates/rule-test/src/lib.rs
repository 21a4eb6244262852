//! rule-test
