package views

// Home is a person's sessions, by what they need.
type Home struct {
	Frame   Frame
	Filters []Filter
	Work    Work
}

// Filter is a menu that narrows the work, and a parameter of its address.
type Filter struct {
	Name, Label string
	// Chosen is the value of one of the choices, or empty for all.
	Chosen  string
	Choices []Choice
}

// Choice is an entry in a [Filter].
type Choice struct{ Value, Words string }

// Work is the part of [Home] that changes while it is open.
type Work struct {
	// Groups leaves out those that have nothing to show.
	Groups []Group
	// Narrowed means that a filter or a later page hides some sessions.
	Narrowed bool
	// Archived counts the archived sessions, if the page should lead to them.
	Archived int
}

// Group is a heading of [Work], with its sessions.
type Group struct {
	ID, Heading string
	Lines       []SessionLine
	// More is the address at which the group goes on, if it does.
	More string
	// Searched is how many sessions were looked at, if that was not all of them and did not fill the group.
	Searched int
}
