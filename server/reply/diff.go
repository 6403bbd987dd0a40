package reply

import (
	"net/http"
	"strconv"

	"planroom/internal/session"
	"planroom/planmode"
)

// DiffQuery reads which diff a request asks for.
func DiffQuery(r *http.Request) (session.DiffQuery, error) {
	query := r.URL.Query()
	picked := session.DiffQuery{StepID: query.Get("step_id")}
	for _, field := range []struct {
		name string
		into *int
	}{{"plan", &picked.Plan}, {"step", &picked.Step}, {"attempt", &picked.Attempt}} {
		if !query.Has(field.name) {
			continue
		}
		n, err := strconv.Atoi(query.Get(field.name))
		if err != nil || n < 1 {
			return picked, planmode.Refuse(planmode.CodeInvalid, "%s must be a whole number, from 1.", field.name)
		}
		*field.into = n
	}
	return picked, nil
}
