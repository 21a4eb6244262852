//! policy-load
