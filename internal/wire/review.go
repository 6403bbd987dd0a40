package wire

import "planroom/planmode"

// OpenReview is the body of POST /reviews.
type OpenReview struct {
	// Process is an id that no other process has. It makes a retry harmless.
	Process string `json:"process"`
	planmode.Subject
	// PlanSHA256 is the [planmode.TextSum] of the text that the process has.
	PlanSHA256 string `json:"plan_sha256"`
	// SessionID names the review to continue, and New continues none.
	SessionID string `json:"session_id,omitempty"`
	New       bool   `json:"new,omitempty"`
}

// OpenedReview is the reply to POST /reviews.
type OpenedReview struct {
	Session Session `json:"session"`
	// PassedOver means that the review is new only because a process waits on the one that it would have continued.
	PassedOver bool `json:"passed_over,omitempty"`
}
