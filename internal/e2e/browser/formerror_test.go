package browser

import (
	"net/http"
	"strings"
	"testing"

	"planroom/planmode"
)

func TestAFormsErrorOutlastsALiveUpdate(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	r.click("Comment on a step")
	r.fill("#comment [name=step]", "2")
	r.typeIn("Is gzip enough?")
	r.click("Add comment")
	r.sees("Is gzip enough?")
	r.fill(".reply textarea", strings.Repeat("a", planmode.MaxComment+1))
	r.watch.excuse("status of 400")
	r.click("Reply")
	r.sees("Shorten it")

	thread := r.state().Plan.Comments[0].ID
	r.server.Admin.Do(http.MethodPost, "/sessions/"+r.session.ID+"/comments/"+thread+"/replies", fields{"text": "Try zstd."}, nil)
	r.sees("Try zstd.")
	if said := read[string](r.tab, `document.querySelector(".reply [data-errors]").textContent`); !strings.Contains(said, "Shorten it") {
		t.Errorf("after the update the form's error is %q", said)
	}

	r.fill(".reply textarea", "It is")
	r.click("Reply")
	r.await(`document.querySelectorAll(".thread .said").length === 3 && !document.querySelector(".reply [data-errors]").textContent`)
}
