package claude

import (
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/agent/terminal"
	"planroom/planmode"
)

// phase is how far a conversation has come with a plan.
type phase string

const (
	// free has no plan under way. Its activity is relayed, and nothing is refused.
	free phase = "free"
	// planning leaves it to Claude Code's own Plan Mode to hold the model back.
	planning phase = "planning"
	// approved lasts from the team's yes until Claude Code has left Plan Mode.
	approved phase = "approved"
	// running refuses tools unless a step is open.
	running phase = "running"
	// revising refuses tools until the model is back in Plan Mode.
	revising phase = "revising"
	// halted follows Cancel, and refuses tools until a person writes.
	halted phase = "halted"
)

func (p phase) known() bool { return p == free || p == planning || p == halted || p.reviewed() }

// reviewed reports whether a plan that the team approved is under way.
func (p phase) reviewed() bool { return p == approved || p == running || p == revising }

// state is what one run of the hook leaves for the next.
type state struct {
	Phase phase `json:"phase"`
	// Key makes it harmless to create the session twice.
	Key string `json:"key,omitempty"`
	terminal.Contact
	Session string `json:"session,omitempty"`
	URL     string `json:"url,omitempty"`
	// Workspace is the project's folder, as it was when planning first began.
	Workspace string `json:"workspace,omitempty"`
	// Followed is the phase that the tracker was last told of, and Unreported says that it has an attempt open.
	Followed   phase `json:"followed,omitempty"`
	Unreported bool  `json:"unreported,omitempty"`
	// Undoing says that an undo was asked for, and has not been answered.
	Undoing bool `json:"undoing,omitempty"`

	// Unsent is what the server has yet to hear.
	Unsent unsent `json:"unsent,omitzero"`
	Cards  []card `json:"cards,omitempty"`
	// Tools have started and not ended.
	Tools []toolUse `json:"tools,omitempty"`
	// Read is how much of Claude Code's transcript has been relayed, in bytes.
	Read int64 `json:"read,omitempty"`

	// Draft is the plan that the model last submitted, and Approved the text that the team agreed to.
	Draft    draft  `json:"draft,omitzero"`
	Approved string `json:"approved,omitempty"`
	// Step is the attempt that the model was handed.
	Step attempt `json:"step,omitzero"`
	// Blocks counts the Stops that were blocked since a tool last ran.
	Blocks int `json:"blocks,omitempty"`
	// Notes go to the model with the next thing that it is told.
	Notes string `json:"notes,omitempty"`
}

// Sound implements [terminal.State].
func (s *state) Sound() bool { return s.Phase.known() && (!s.Phase.reviewed() || s.Session != "") }

func loadState(folder terminal.Folder) (s state, err error) {
	found, err := folder.Load(&s)
	if !found {
		s = state{Phase: free}
	}
	return s, err
}

type unsent struct {
	// Planning has begun, or has been Left by the person at the terminal.
	Planning bool                     `json:"planning,omitempty"`
	Left     bool                     `json:"left,omitempty"`
	Prompt   planmode.SendMessage     `json:"prompt,omitzero"`
	Verdict  *planmode.ReportExternal `json:"verdict,omitempty"`
}

type attempt struct {
	step.Attempt
	// Steered and Denial are those of its [step.Outcome].
	Steered bool        `json:"steered,omitempty"`
	Denial  step.Denial `json:"denial,omitzero"`
	// Since is where in Claude Code's transcript a denial begins to count. Zero is unknown.
	Since int64 `json:"since,omitempty"`
}

type toolUse struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	Use  string `json:"use"`
	// Gist names it in a few words.
	Gist  string `json:"gist,omitempty"`
	Agent string `json:"agent,omitempty"`
}

// enter moves to a phase, in which no earlier step is open.
func (s *state) enter(p phase) { s.Phase, s.Step = p, attempt{} }

func (s *state) note(text string) { s.Notes = prompt.Paragraphs(s.Notes, text) }

// withNotes hands the notes over, ahead of text.
func (s *state) withNotes(text string) string {
	text, s.Notes = prompt.Paragraphs(s.Notes, text), ""
	return text
}

// finished reports whether a resumed conversation could do without the state.
func (s *state) finished() bool {
	return (s.Phase == free || s.Phase == halted) && len(s.Cards) == 0 && !s.Unreported && !s.Undoing && s.Unsent.Verdict == nil
}
