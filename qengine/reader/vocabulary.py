"""What tutorials call things: the one table by which a reader's names are understood.

Case and underscores do not count, so `nextState`, `next_state` and `NEXT_STATE` are one name.
Where code has several names of one meaning, the earliest here wins.
"""

from collections.abc import Iterable
from functools import cache
from typing import TypeGuard

NAMES = {
    # Methods.
    "choose": "choose choose_action select_action get_action act pick_action take_action"
    " epsilon_greedy epsilon_greedy_action epsilon_greedy_policy get_next_action next_action"
    " sample_action select_move choose_move policy action",
    "learn": "learn update update_q update_q_table update_q_value update_q_values update_table"
    " update_value update_values q_update td_update train train_step learn_step observe step",
    "start_episode": "start_episode begin_episode new_episode on_episode_start episode_start",
    "end_episode": "end_episode on_episode_end episode_end finish_episode end_of_episode"
    " reset_traces reset_eligibility decay_epsilon update_epsilon epsilon_decay decay_exploration",
    # One step.
    "state": "state s obs observation current_state old_state prev_state last_state state1 s0 st"
    " s_t pos position",
    "action": "action a act move current_action last_action prev_action action1 a0 a_t",
    "reward": "reward r rew r_t",
    "next_state": "next_state s_ state_ obs_ observation_ s2 s1 sp ns s_next s_prime s_new next_s"
    " new_s new_state state2 state_next state_prime next_obs new_obs obs_next next_observation"
    " new_observation next_pos next_position",
    "next_action": "next_action a_ action_ a2 a1 ap na a_next a_prime next_a new_action action2"
    " action_next action_prime",
    "done": "done ended terminated terminal is_done is_terminal finished game_over over d",
    "truncated": "truncated cut_off",
    "info": "info",
    "transition": "transition experience sample",
    "episode": "episode trajectory episode_number episode_num episode_index i_episode ep",
    # Rates.
    "alpha": "alpha α learning_rate lr step_size learn_rate eta",
    "gamma": "gamma γ discount_factor discount_rate discount reward_decay",
    "epsilon": "epsilon ε eps exploration_rate explore_rate exploration_prob exploration exp_rate"
    " initial_epsilon start_epsilon epsilon_start eps_start max_epsilon epsilon_max",
    "rates": "rates",
    # What an agent is made with.
    "states": "states n_states num_states number_of_states state_size state_count nS n_obs"
    " n_observations obs_size state_dim state_space_size observation_space_size state_n obs_n",
    "actions": "actions n_actions num_actions number_of_actions action_size action_count nA"
    " action_dim action_space_size action_n act_n possible_actions legal_actions valid_actions"
    " available_actions action_list moves",
    "observation_space": "observation_space state_space",
    "action_space": "action_space",
    "height": "height rows n_rows num_rows grid_height",
    "width": "width cols columns n_cols num_cols n_columns grid_width",
    "side": "grid_size maze_size board_size",
    "shape": "shape grid_shape",
    "env": "env environment world",
    "random": "random",
    "settings": "settings",
    "seed": "seed random_seed",
    "episodes": "episodes n_episodes num_episodes max_episodes total_episodes episode_count",
    "limit": "limit max_steps max_steps_per_episode max_episode_steps",
    "epsilon_decay": "epsilon_decay eps_decay decay decay_rate exploration_decay",
    "epsilon_min": "epsilon_min min_epsilon final_epsilon epsilon_end eps_min eps_end",
    # Where values are kept.
    "q": "q q_table q_values q_value q_vals q_function q_func q_matrix q_dict qs action_values"
    " action_value state_action_values table",
    "first_q": "q1 qa q_table1 q_table_a",
    "second_q": "q2 qb q_table2 q_table_b",
    "v": "v state_values state_value v_table value_table value_function values",
}
ACTION_NAMES = ("up u north n ↑ ^", "right r east e → >", "down d south s ↓ v", "left l west w ← <")
RATES = ("alpha", "gamma", "epsilon")


@cache
def plain(name: str) -> str:
    """A last underscore is a prime, as in `s_`, so that one does count."""
    return name.lower().replace("_", "") + "_" * name.endswith("_")


_RANKS = {
    meaning: {plain(name): rank for rank, name in reversed(list(enumerate(names.split())))}
    for meaning, names in NAMES.items()
}


def meaning_of(name: str, among: Iterable[str]) -> str | None:
    return next((meaning for meaning in among if plain(name) in _RANKS[meaning]), None)


def names_for(meaning: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that have this meaning, the likeliest first."""
    ranks = _RANKS[meaning]
    return sorted((name for name in names if plain(name) in ranks), key=lambda n: ranks[plain(n)])


def is_share(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1


def is_rate(value: object) -> bool:
    """A zero, or an `eps = 1e-8` that guards a division, is not a choice of α, γ or ε."""
    return is_share(value) and value >= 1e-4
