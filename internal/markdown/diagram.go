package markdown

import (
	"errors"
	"fmt"
	"html"
	"strings"

	"planroom/internal/flowchart"
)

// maxDiagrams is how many diagrams one rendering tries to draw. Each has bounds of its own.
const maxDiagrams = 20

// diagram writes a Mermaid fence as a picture over its folded source, or else as source.
//
// All that it adds to the source has two classes. "aside" keeps it out of a
// comment's quote, and "drawn" out of the comparison of two revisions.
func (r *renderer) diagram(source string, writeSource func()) {
	drawing, err := r.draw(source)
	if err != nil {
		writeSource()
		r.write(`<div class="aside drawn">Not drawn: `, Text(err.Error()), ".</div>")
		return
	}
	// The picture shrinks to fit the page. An empty SVG beside it gives their box a least width, at
	// which the text can still be read.
	const leastScale = 0.8
	r.write(`<div class="diagram aside drawn" tabindex="0" dir="ltr"><div>`, drawing.SVG,
		fmt.Sprintf(`<svg width="%.0f" height="0" aria-hidden="true"></svg></div></div>`, leastScale*float64(drawing.Width)))
	if len(drawing.Notes) > 0 {
		r.write(`<pre class="source aside drawn" dir="ltr">`, Text(strings.Join(drawing.Notes, "\n")), "</pre>")
	}
	r.write(`<details><summary class="aside drawn">Diagram source</summary>`)
	writeSource()
	r.write("</details>")
}

func (r *renderer) draw(source string) (flowchart.Drawing, error) {
	if r.diagrams++; r.diagrams > maxDiagrams {
		return flowchart.Drawing{}, fmt.Errorf("only the first %d diagrams are", maxDiagrams)
	}
	drawing, err := flowchart.Draw(source)
	// A picture cannot show invisible characters by their code points, as text does. The SVG is
	// checked too, since an entity in the source can spell one.
	if both := source + drawing.SVG; err == nil && Text(both) != html.EscapeString(both) {
		return flowchart.Drawing{}, errors.New("it has invisible characters")
	}
	return drawing, err
}
