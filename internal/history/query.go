package history

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"planroom/internal/inbox"
	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	maxQuery = 200
	maxWords = 12
	// archived is a status to search by, though it is a session's and not a plan's.
	archived = "archived"
)

// Query is a search. What is empty matches everything.
type Query struct {
	// Text is words and phrases in quotation marks, all of which must be in the title or in one revision.
	Text   string
	Status string
	// Person is an id, or part of a name.
	Person string
	Cursor string
	Limit  int
}

// QueryOf reads a query from an address.
func QueryOf(v url.Values, limit int) Query {
	return Query{Text: v.Get("q"), Status: v.Get("status"), Person: strings.TrimSpace(v.Get("person")), Cursor: v.Get("cursor"), Limit: limit}
}

func (q Query) check() error {
	statuses := []string{
		string(planmode.PlanInReview), string(planmode.PlanRevising), string(planmode.PlanRunning), string(planmode.PlanCompleted),
		string(planmode.PlanCancelled), string(wire.DecidedOutside), string(wire.NoPlan), archived,
	}
	switch {
	case !utf8.ValidString(q.Text) || !utf8.ValidString(q.Person):
		return planmode.Refuse(planmode.CodeInvalid, "q and person must be UTF-8.")
	case max(utf8.RuneCountInString(q.Text), utf8.RuneCountInString(q.Person)) > maxQuery || len(strings.Fields(q.Text)) > maxWords:
		return planmode.Refuse(planmode.CodeInvalid, "A search takes up to %d characters, in up to %d words. Shorten it.", maxQuery, maxWords)
	case q.Status != "" && !slices.Contains(statuses, q.Status):
		return planmode.Refuse(planmode.CodeInvalid, "status must be one of %s.", strings.Join(statuses, ", "))
	}
	return nil
}

// terms returns what the query's text asks for, folded: each word, and each phrase with
// single spaces. A phrase whose closing mark is missing runs to the end.
func (q Query) terms() (terms []string) {
	text := strings.NewReplacer("“", `"`, "”", `"`, "„", `"`).Replace(fold(q.Text))
	for i, part := range strings.Split(text, `"`) {
		if words := strings.Fields(part); i%2 == 0 {
			terms = append(terms, words...)
		} else if len(words) > 0 {
			terms = append(terms, strings.Join(words, " "))
		}
	}
	return terms
}

// position is how far a search has come: through the session at place, but for its first few plans.
type position struct {
	place     inbox.Place
	plansLeft int
}

func (p position) cursor() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d/%s", p.plansLeft, p.place))
}

func positionOf(cursor string) (position, error) {
	if cursor == "" {
		return position{}, nil
	}
	data, decodeErr := base64.RawURLEncoding.DecodeString(cursor)
	count, place, _ := strings.Cut(string(data), "/")
	left, err := strconv.Atoi(count)
	if decodeErr != nil || err != nil || left < 0 || inbox.Place(place).Session() == "" {
		return position{}, planmode.Refuse(planmode.CodeInvalid, "cursor must be the next_cursor of an earlier page.")
	}
	return position{inbox.Place(place), left}, nil
}
