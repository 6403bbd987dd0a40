package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

const (
	manual = "../../../docs"
	// retakeVariable, set to 1, has the guides' tests replace the manual's pictures.
	retakeVariable = "PLANROOM_TEST_PICTURES"
	// pictureScale keeps text sharp on a dense screen.
	pictureScale          = 1.5
	deskWidth, phoneWidth = 1280, 360
)

func (p *tab) resize(width int64) {
	p.t.Helper()
	p.setViewport(width, 800, chromedp.EmulateScale(pictureScale))
}

// screen returns what the tab shows, or nil unless the pictures are being retaken.
func (p *tab) screen() image.Image {
	p.t.Helper()
	if os.Getenv(retakeVariable) != "1" {
		return nil
	}
	// Pages use the system's font, so the pictures name one that does not depend on who takes them.
	p.run(`document.body.style.fontFamily = "Inter, system-ui"`)
	// A test's home folder is a temporary one, whose path would only puzzle a reader.
	p.run(`for (const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
		const text = texts.currentNode, plain = text.data.replace(/\S*planroom-test-\d+\/home/g, "/home/sam");
		if (plain !== text.data) text.data = plain;
	}`)
	p.do(chromedp.MouseEvent("mouseMoved", 0, 0))
	p.await(`document.getAnimations().every(animation => animation.playState !== "running")`)
	data, err := p.screenshot()
	if err != nil {
		p.t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		p.t.Fatal(err)
	}
	return picture
}

// screenFrom is screen with an element scrolled to the top, and a margin of so many pixels above it.
func (p *tab) screenFrom(selector string, margin int) image.Image {
	p.t.Helper()
	p.run(fmt.Sprintf(`{
		const top = document.querySelector(%s), view = top.closest(".scroll");
		view.scrollTop += top.getBoundingClientRect().top - view.getBoundingClientRect().top - %d;
	}`, literal(selector), margin))
	return p.screen()
}

// shows is savePicture for a picture that the guide must have.
func (g *guide) shows(name string, screens ...image.Image) {
	g.t.Helper()
	g.says("(pictures/" + name + ".png)")
	g.savePicture(name, screens...)
}

// savePicture frames screens of one height side by side, if they were taken.
func (g *guide) savePicture(name string, screens ...image.Image) {
	g.t.Helper()
	if screens[0] == nil {
		return
	}
	const border, gap = 2, 36
	width := -gap
	for _, screen := range screens {
		width += screen.Bounds().Dx() + 2*border + gap
	}
	canvas := image.NewNRGBA(image.Rect(0, 0, width, screens[0].Bounds().Dy()+2*border))
	at := image.Pt(border, border)
	for _, screen := range screens {
		place := screen.Bounds().Add(at)
		draw.Draw(canvas, place.Inset(-border), image.NewUniform(color.Gray{Y: 0xc0}), image.Point{}, draw.Src)
		draw.Draw(canvas, place, screen, image.Point{}, draw.Src)
		at.X = place.Max.X + 2*border + gap
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, canvas)
	if err == nil {
		err = os.WriteFile(filepath.Join(manual, "pictures", name+".png"), file.Bytes(), 0o600)
	}
	if err != nil {
		g.t.Fatal(err)
	}
}
