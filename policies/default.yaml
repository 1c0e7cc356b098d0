# The policy when the team file names none: reads run, and anything else waits
# for a person. A call that does not state its risk counts as a write.
policy:
  default_mode: risk
