package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"planroom/planmode"
)

const (
	oddName     = `docs/<img src=x> & "notes".md`
	planOfFiles = "# Round the total\n\nThe sum in `cart.go:64-68` drops a cent, as [the helper](internal/shop/cart.go#L900) does.\n\n" +
		"1. Change internal/shop/cart.go to round once\n2. Update `" + oddName + "` and [the guide](docs/guide.md)\n"
)

// reviewWithFiles opens a new session whose plan has two files attached.
func (r *room) reviewWithFiles() string {
	r.t.Helper()
	code := "package shop\n"
	for i := range 40 {
		code += fmt.Sprintf("\n// Total%d returns the price of the items in cents, with the tax of the region that the order is sent to.\n"+
			"func Total%[1]d(items []Item) int {\n\treturn sum(items, \"net\") * %[1]d / 100\n}\n", i)
	}
	r.enter(true)
	r.agent.Do(http.MethodPost, r.path("/source"), planmode.AttachFiles{
		PlanSHA256: planmode.TextSum(planOfFiles),
		Files: []planmode.SourceFile{
			{Path: "internal/shop/cart.go", Names: []string{"cart.go"}, Text: code},
			{Path: oddName, Text: "<script>document.title = 'ran'</script>\r\n<h1>Notes\u202e</h1>\r\n"},
		},
	}, nil)
	return r.ask("exit_plan_mode", fields{"plan": planOfFiles})
}

func TestAFileThatThePlanNamesOpensAtItsLines(t *testing.T) {
	r := newRoom(t)
	r.reviewWithFiles()
	r.sees("drops a cent")
	links := read[[]string](r.tab, `[...document.querySelectorAll("[data-from] a")].map((a) => a.textContent)`)
	if got, want := strings.Join(links, "|"), "cart.go:64-68|the helper|internal/shop/cart.go|"+oddName; got != want {
		t.Errorf("the links are %s, want %s", got, want)
	}
	r.audit("a plan with links to its files")
	r.photograph("source-plan")

	r.click("cart.go:64-68")
	r.sees("internal/shop/cart.go", "As of revision 1.", "Lines 64–68 of 201")
	r.click("2 files")
	r.audit("an attached file")
	r.photograph("source-files")
	r.click("Back to the plan")
	r.sees("drops a cent")

	r.reopenWithoutScripts()
	r.setViewport(360, 640)
	r.click("cart.go:64-68")
	r.await(`[...document.querySelectorAll(".named")].map((line) => line.id).join() === "L64,L65,L66,L67,L68"`)
	r.await(`((at) => document.elementFromPoint(at.left + 4, at.top + 4).id === "L64")(document.querySelector(":target").getBoundingClientRect())`)
	r.await(`document.querySelector("#L64 .hl-keyword").textContent === "func" && document.querySelector(".source-text").scrollTop > 0`)
	r.photograph("source")
	r.click("Back to the plan")

	r.click("the helper")
	r.sees("There is no line 900: the file has 201 lines.")
}

func TestAnAttachedFileAndItsNameStayText(t *testing.T) {
	r := newRoom(t)
	r.reviewWithFiles()
	r.click(oddName)
	r.sees(oddName, "<script>document.title = 'ran'</script>", "<h1>NotesU+202E</h1>", "2 lines")
	r.seesNo("U+000D")
	r.await(`!document.querySelector("main img, main script, .source-text h1")`)
}

func TestACommentCanQuoteALinkToAFile(t *testing.T) {
	r := newRoom(t)
	id := r.reviewWithFiles()
	const quote = "Change internal/shop/cart.go to round"
	r.drag("Change", "to round")
	r.click("Comment on the selection")
	r.typeIn("Half up?")
	r.click("Add comment")
	r.seesThread("Half up?", "to round once")
	r.seesMarked(quote)
	r.answerElsewhere("exit_plan_mode", fields{"approved": false})
	if comments, _ := r.received(id); len(comments) != 1 || comments[0] != quote+" → Half up?" {
		t.Errorf("the agent got %q", comments)
	}
}
