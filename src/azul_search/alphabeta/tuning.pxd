# The constants that the nodes read. tuning.py gives each one's meaning and value.


cdef struct Tuning:
    int estimate_takes
    int estimate_first_depth
    int history_bonus
    int history_malus
    int bonus_rate
    int most_rate
    int malus_moves
    int placed_tile_score
    int full_line_score
    int rank_reduction
    int base_reduction
    int shortfall_reduction
    int most_surplus
    int filter_allowance
    int filter_allowance_a_depth
    int placement_allowance
    int placement_allowance_a_depth
    int spare_depth
    int shared_depth
    int proof_rank_score
    int proof_history_rate
    int proof_table_takes
