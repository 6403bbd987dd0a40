package anthropic

import "regexp"

// updatesBeta is the beta that [showUpdates] needs.
const updatesBeta = "thinking-display-updates-2026-08-18"

// writesUpdates reports whether a model puts its remarks between calls in
// thinking blocks, as progress updates: Fable 5, Mythos 5.1, Opus and Sonnet
// 5.5, and what came after them. The others write them as text.
func writesUpdates(model string) bool {
	return regexp.MustCompile(`claude-(fable-5|mythos-5-[1-9]|(opus|sonnet)-5-[5-9]|[a-z]+-[6-9])\b`).MatchString(model)
}

// showUpdates is the setting for thinking that has the API fill in progress
// updates and leave reasoning empty, so that any text in a thinking block is meant for people.
func showUpdates() object { return object{"type": "adaptive", "display": "updates"} }

// refusesUpdates reports whether an error is about [showUpdates] or its beta, as
// it is from a gateway that drops the header or does not know the beta.
func refusesUpdates(err error) bool {
	return regexp.MustCompile(`(?i)display|adaptive|anthropic.beta|beta flag`).MatchString(err.Error())
}
