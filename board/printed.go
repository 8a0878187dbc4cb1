package board

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	svgStart   = regexp.MustCompile(`^<(svg|\?xml)\b`)
	jsonObject = regexp.MustCompile(`(?s)^\{.*"queens"\s*:`)
)

// readSVG reads what Placement.SVG draws.
func readSVG(text string) ([]Diagram, error) {
	var image struct {
		Title  string `xml:"title"`
		Stamps []struct {
			Shape string `xml:"href,attr"`
			X     int    `xml:"x,attr"`
			Y     int    `xml:"y,attr"`
		} `xml:"use"`
	}
	if err := xml.Unmarshal([]byte(text), &image); err != nil {
		return nil, fmt.Errorf("the SVG is damaged: %w", err)
	}
	foreign := errors.New("only an SVG that this program drew can be read")
	d := Diagram{Placement: Placement{Size: coordinate(number.FindString(image.Title)), Notation: Algebraic}}
	if d.Size < 1 || image.Title != svgTitle(d.Size) {
		return nil, foreign
	}
	stamped := map[Cell]bool{}
	for _, stamp := range image.Stamps {
		cell := Cell{Row: stamp.Y / svgSquare, Col: stamp.X / svgSquare}
		if !d.holds(cell) || stamped[cell] || stamp.X%svgSquare != 0 || stamp.Y%svgSquare != 0 {
			return nil, foreign
		}
		if stamped[cell] = true; stamp.Shape == "#queen" {
			d.Cells = append(d.Cells, cell)
		} else {
			d.Marked = append(d.Marked, cell)
		}
	}
	return []Diagram{d}, nil
}

// readObject reads a JSON object that gives a size and names the queens' cells.
func (r Reader) readObject(text string) ([]Diagram, error) {
	var object struct {
		Size     int      `json:"size"`
		OneBased bool     `json:"one_based"`
		Queens   []string `json:"queens"`
		Attacked []string `json:"attacked"`
	}
	// Another field, such as "blocked", must not be dropped in silence.
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&object); err != nil || decoder.More() || object.Size < 1 || object.Size > MaxSize {
		return nil, fmt.Errorf(`a JSON object must have a "size" from 1 to %d, "queens" as a list of cells such as "e4", and no other cells`, MaxSize)
	}
	r.Size, r.OneBased = object.Size, r.OneBased || object.OneBased
	p, err := r.readCells(token.FindAllStringSubmatch(strings.Join(object.Queens, " "), -1))
	if err != nil {
		return nil, err
	}
	return []Diagram{{Placement: p}}, nil
}
