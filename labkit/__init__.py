"""The companion package of the genetic algorithms course."""
