package markdown

import (
	"strings"

	east "github.com/yuin/goldmark/extension/ast"
)

// addRows marks the rows of a table whose first column counts them. The second
// column is the title.
func (o *outline) addRows(table *east.Table, in *section) {
	header := o.cells(descendants[*east.TableCell](table.FirstChild()))
	var marks []*mark
	for _, row := range descendants[*east.TableRow](table) {
		cells := o.cells(descendants[*east.TableCell](row))
		if len(cells) < 2 || cells[1] == "" {
			return
		}
		m := &mark{form: formRow, in: in, block: table, start: o.startOf(row)}
		var numbered bool
		if m.numbering, numbered = readNumbering(cells[0]); !numbered || m.title != "" {
			return
		}
		m.title, m.body = cells[1], o.lineEnd(m.start)
		for i := 2; i < len(cells); i++ {
			// Each row repeats the header, so a long one is left out.
			const longestHeader = 60
			name := "–"
			if i < len(header) && header[i] != "" && len(header[i]) <= longestHeader {
				name = header[i]
			}
			if cells[i] != "" {
				m.detail += "- **" + strings.Trim(name, "*") + ":** " + cells[i] + "\n"
			}
		}
		marks = append(marks, m)
	}
	for _, m := range marks {
		o.add(m)
	}
}

func (d *document) cells(cells []*east.TableCell) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = strings.ReplaceAll(oneLine(d.content(cell)), `\|`, "|")
	}
	return texts
}
