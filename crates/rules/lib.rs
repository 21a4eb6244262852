//! The registry of the guard's built-in rules. It drives judging, policy checks and the docs.

use magus_rule_api::Rule;

/// Every built-in rule, in the order that equal decisions are reported: `token-state` first,
/// `orchestrator-groundwork` last, and between them the rules that prevent a loss before style.
pub static ALL: &[&Rule] = &[
    // Loss, leaks and tampering.
    &magus_rule_token_state::RULE,
    &magus_rule_whole_tree::RULE,
    &magus_rule_force_push::RULE,
    &magus_rule_tree_removal::RULE,
    &magus_rule_merge_side_checkout::RULE,
    &magus_rule_hooks_off::RULE,
    &magus_rule_inline_alias::RULE,
    &magus_rule_secret_read::RULE,
    &magus_rule_credential_verb::RULE,
    &magus_rule_cache_dir_write::RULE,
    &magus_rule_hook_wiring_write::RULE,
    &magus_rule_hook_wiring::RULE,
    &magus_rule_worktree_remove::RULE,
    &magus_rule_conflict_commit::RULE,
    // Leases.
    &magus_rule_lease_undeclared::RULE,
    &magus_rule_lease_write::RULE,
    &magus_rule_lease_vcs::RULE,
    &magus_rule_lease_rebind::RULE,
    &magus_rule_lease_terminal::RULE,
    &magus_rule_leased_path::RULE,
    &magus_rule_spawn_duplicate::RULE,
    // House style.
    &magus_rule_interpreter_script::RULE,
    &magus_rule_raw_tool::RULE,
    &magus_rule_shared_stash::RULE,
    &magus_rule_stage_all::RULE,
    &magus_rule_unread_command::RULE,
    &magus_rule_backtick_substitution::RULE,
    &magus_rule_sed_in_place::RULE,
    &magus_rule_busy_wait::RULE,
    &magus_rule_sleep_poll::RULE,
    &magus_rule_background_unbounded::RULE,
    &magus_rule_filter_without_input::RULE,
    &magus_rule_exit_status_echo::RULE,
    // Orchestration.
    &magus_rule_spawn_names_model::RULE,
    &magus_rule_orchestrator_groundwork::RULE,
];

/// The built-in rule of that name.
pub fn named(name: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.name == name)
}
