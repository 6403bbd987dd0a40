package wire

// GenerationHeader carries the generation of a runner's claim on each of its
// writes to that session.
const GenerationHeader = "Planroom-Generation"

// Registration is the body of POST /runners, which replies 200 with a [Lease].
type Registration struct {
	// Key names the runner among those of its token. Registering a key again
	// gives the same runner a new lease, and ends the old one at once.
	Key string `json:"key"`
	// Name tells people where it runs, such as "laptop: ~/shop".
	Name string `json:"name"`
	// Kind is the sort of agent, and Agent the name that it appears under.
	Kind  string `json:"kind"`
	Agent string `json:"agent"`
	// Notice is a warning that the pages of its sessions show, such as that it has no sandbox.
	Notice string `json:"notice,omitempty"`
	// Private keeps it out of the lists that people start sessions from.
	Private bool `json:"private,omitempty"`
}

// Lease is a runner's right to work. PUT /runners/{id}/leases/{lease} renews
// it, even after it has run out, and DELETE gives it up. Once the runner has
// registered again, every use of it is refused with 409 stale_lease.
type Lease struct {
	RunnerID string `json:"runner_id"`
	Lease    uint64 `json:"lease"`
	// ExpiresIn is in seconds. A runner that has not renewed by then is shown
	// as offline, and must end its commands.
	ExpiresIn float64 `json:"expires_in"`
}

// Work is the reply to GET /runners/{id}/work?lease=&cursor=&wait=: the
// runner's sessions whose turn is open, or in which an undo waits. The request is held for as long as the
// reply would have the cursor that it gave.
type Work struct {
	Sessions []WorkItem `json:"sessions"`
	Cursor   string     `json:"cursor"`
}

// WorkItem is a session that needs its runner.
type WorkItem struct {
	ID string `json:"id"`
	// Message is the seq of its latest message.
	Message uint64 `json:"message"`
	// Reopened is the seq of an undo or a redo that the runner has yet to see through.
	Reopened uint64 `json:"reopened,omitempty"`
}

// Claimed is the reply to POST /sessions/{id}/claim, whose body is a [planmode.Claim].
type Claimed struct {
	Generation uint64  `json:"generation"`
	Session    Session `json:"session"`
}

// Runners is the reply to GET /runners.
type Runners struct {
	Runners []Runner `json:"runners"`
}

// Runner is a runner that the caller may start sessions on.
type Runner struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Online bool   `json:"online"`
	Kind   string `json:"kind"`
	Agent  string `json:"agent"`
	// Shared means that everyone with an account may use it.
	Shared bool `json:"shared,omitempty"`
}
