package pages

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/a-h/templ"

	"planroom/internal/history"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/views"
)

func (p *Pages) records() history.Service {
	return history.Service{Sessions: p.sessions, Lists: p.inbox, People: p.accounts}
}

func (p *Pages) readRecord(r *http.Request) (wire.Record, error) {
	number, _ := strconv.Atoi(r.PathValue("plan")) // what is not a number names no plan
	return p.records().Plan(r.Context(), auth.Caller(r), r.PathValue("id"), number)
}

func (p *Pages) recordPage(r *http.Request) (templ.Component, error) {
	told, err := p.readRecord(r)
	return views.RecordPage(views.Record{Record: told}), err
}

func (p *Pages) downloadRecord(w http.ResponseWriter, r *http.Request) {
	told, err := p.readRecord(r)
	format, contentType := r.URL.Query().Get("format"), "application/json"
	var body []byte
	switch {
	case err != nil:
	case format == "md":
		contentType, body = "text/markdown; charset=utf-8", []byte(views.Record{Record: told}.Markdown())
	case format == "json":
		body, err = json.MarshalIndent(told, "", "  ")
	default:
		err = planmode.Refuse(planmode.CodeInvalid, "format must be md or json.")
	}
	if err != nil {
		refuse(w, r, err, views.Problem{Title: "This record cannot be downloaded", Back: "/"})
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": fileName(told) + "." + format}))
	_, _ = w.Write(body) // the client has gone
}

// fileName takes only letters and digits from the title, and few enough for any file system.
func fileName(told wire.Record) string {
	words := strings.FieldsFunc(told.Title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	return strings.TrimPrefix(fmt.Sprintf("%.50s-plan-%d", strings.ToLower(strings.Join(words, "-")), told.Plan), "-")
}
