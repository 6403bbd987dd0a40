package markdown

import (
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Lexers are backtracking regular expressions, so colour is rationed: by
// language, by size, and by the time that one rendering has spent on it.
const (
	highlighted = " bash sh shell zsh console powershell ps1 bat c cpp c++ csharp cs c# css scss dart diff patch" +
		" docker dockerfile elixir go golang graphql haskell hcl terraform tf html http ini java javascript js jsx" +
		" json kotlin kt lua make makefile nginx nix perl php proto protobuf python py r ruby rb rust rs scala sql" +
		" swift toml typescript ts tsx vue xml yaml yml zig "
	maxHighlighted  = 32 << 10
	highlightBudget = 500 * time.Millisecond
)

// Token is a stretch of code in one colour. Class is empty, or follows "hl-" in document.css.
type Token struct{ Class, Text string }

// Highlighter colours the code of one rendering, until that has had its share of time.
type Highlighter struct{ spent time.Duration }

func (r *renderer) code(language, source string) {
	r.write(`<pre class="code" tabindex="0" dir="ltr"><code>`)
	for _, t := range r.highlighter.Tokens(strings.ToLower(language), source) {
		if t.Class == "" {
			r.write(reveal(t.Text, true))
		} else {
			r.write(`<span class="hl-`, t.Class, `">`, reveal(t.Text, true), "</span>")
		}
	}
	r.write("</code></pre>\n")
}

// Tokens cuts source into tokens. Their text is always taken from source,
// so a lexer can get the colours wrong but cannot change what is shown.
func (h *Highlighter) Tokens(language, source string) []Token {
	plain := []Token{{Text: source}}
	if len(source) > maxHighlighted || h.spent > highlightBudget || !strings.Contains(highlighted, " "+language+" ") {
		return plain
	}
	defer func(began time.Time) { h.spent += time.Since(began) }(time.Now())
	lexer := lexers.Get(language)
	if lexer == nil {
		return plain
	}
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, source)
	if err != nil {
		return plain
	}

	var tokens []Token
	class, start, end := "", 0, 0
	deadline := time.Now().Add(highlightBudget - h.spent)
	for t := next(); t != chroma.EOF && time.Now().Before(deadline); t = next() {
		if !strings.HasPrefix(source[end:], t.Value) {
			break
		}
		if c := classOf(t.Type); c != class {
			tokens = append(tokens, Token{class, source[start:end]})
			class, start = c, end
		}
		end += len(t.Value)
	}
	return append(tokens, Token{class, source[start:end]}, Token{Text: source[end:]})
}

// classOf maps chroma's many token types onto the colours of document.css.
func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Comment), t == chroma.GenericSubheading, t == chroma.GenericPrompt:
		return "comment"
	case t.InCategory(chroma.Keyword), t == chroma.NameTag:
		return "keyword"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber), t == chroma.NameVariable, t == chroma.NameAttribute:
		return "value"
	case t == chroma.NameFunction, t == chroma.NameClass, t == chroma.NameBuiltin:
		return "name"
	case t == chroma.GenericInserted:
		return "added"
	case t == chroma.GenericDeleted:
		return "removed"
	}
	return ""
}
