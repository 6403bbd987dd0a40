package views

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"planroom/internal/diffhtml"
	"planroom/internal/markdown"
	"planroom/internal/plandiff"
	"planroom/internal/termtext"
)

// These are the only ways in which unescaped HTML enters a page.

func plain(text string) templ.Component  { return templ.Raw(markdown.Text(text)) }
func inline(text string) templ.Component { return templ.Raw(markdown.Inline(text)) }

func document(render func(string) string, text string) templ.Component {
	return templ.Raw(`<div class="document">` + render(text) + `</div>`)
}

func marked(text plandiff.Text) templ.Component {
	return templ.Raw(`<div class="document">` + text.HTML + `</div>`)
}

func diffCode(row diffhtml.Row) templ.Component { return templ.Raw(row.HTML) }
func plainCode(text string) templ.Component     { return templ.Raw(markdown.CodeText(text)) }

func printed(text string) templ.Component { return templ.Raw(termtext.HTML(text)) }
func pieceHTML(o Output) templ.Component  { return templ.Raw(o.screen.HTML(o.number)) }

func code(language, source string) templ.Component {
	return document(func(s string) string { return markdown.Code(language, s) }, source)
}

// SessionPath returns the address of a session's page.
func SessionPath(id string) string { return "/sessions/" + url.PathEscape(id) }

func historyPath(id string, before uint64) string {
	return fmt.Sprintf("%s/history?before=%d", SessionPath(id), before)
}

// domID names an element after an event, so that no id is of an agent's choosing.
func domID(kind string, seq uint64) string { return fmt.Sprintf("%s-%d", kind, seq) }

func titled(title string) string {
	if title == "" {
		return "Untitled session"
	}
	return title
}

// Clip returns text as one line of at most limit characters.
func Clip(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) <= limit {
		return string(line)
	}
	return string(line[:limit-1]) + "…"
}
