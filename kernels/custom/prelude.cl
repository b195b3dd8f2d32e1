// Comes before a user's source. A launch may be cut into slices, so these answer for the whole of it.

#undef get_global_size
#undef get_global_offset
#undef get_group_id
#undef get_num_groups
#ifdef SUBSTEP_WIDTH  // Only the launches over a field have more than one dimension.
#define get_global_size(dimension)                                       \
  ((size_t)(get_work_dim() == 1 ? ((dimension) == 0 ? SUBSTEP_ITEMS : 1) \
            : (dimension) == 0  ? SUBSTEP_WIDTH                          \
            : (dimension) == 1  ? SUBSTEP_HEIGHT                         \
                                : SUBSTEP_DEPTH))
#else
#define get_global_size(dimension) ((size_t)((dimension) == 0 ? SUBSTEP_ITEMS : 1))
#endif
#define get_global_offset(dimension) ((size_t)0)
#define get_group_id(dimension) (get_global_id(dimension) / get_local_size(dimension))
#define get_num_groups(dimension) (get_global_size(dimension) / get_local_size(dimension))
