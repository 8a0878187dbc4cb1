package dashboard

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/nqueens/nqueens/internal/buildinfo"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

// page is what the layout is drawn from.
type page[T any] struct {
	Name        string
	Root        string // the way up to the first page; links are relative so that a proxy may add a prefix
	Postgres    bool   // only Postgres can have a scheduler and workers
	Unavailable bool   // the database cannot be read
	Content     T
}

func parsePage(name string) *template.Template {
	return template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"build":   buildinfo.String,
		"groups":  digitGroups[string],
		"igroups": digitGroups[int64],
		"seconds": wording.Seconds,
		"percent": wording.Percent,
		"text":    wording.Printable,
		"rate":    formatRate,
		"date":    func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
	}).ParseFS(files, "templates/layout.html", "templates/parts.html", "templates/"+name+".html"))
}

func servePage[T any](d *Dashboard, name string, read reader[T]) http.HandlerFunc {
	layout := parsePage(name)
	return func(w http.ResponseWriter, r *http.Request) {
		content, err := read.answer(d, r)
		if err != nil {
			d.writeTrouble(w, r, err)
			return
		}
		page[T]{Name: name, Content: content}.write(d, w, r, http.StatusOK, layout)
	}
}

func (p page[T]) write(d *Dashboard, w http.ResponseWriter, r *http.Request, status int, layout *template.Template) {
	p.Postgres, p.Unavailable = store.IsPostgres(d.database.location), status == http.StatusServiceUnavailable
	p.Root = "./" + strings.Repeat("../", strings.Count(r.URL.EscapedPath(), "/")-1)
	var body bytes.Buffer
	if err := layout.Execute(&body, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // it fails only if the client has gone
}

// trouble is shown in place of a page that cannot be.
type trouble struct {
	Title, Cause, Advice string
	Missing              bool // there is no database yet
	Namesakes            []report.Run
}

var troublePage = parsePage("trouble")

func (d *Dashboard) writeTrouble(w http.ResponseWriter, r *http.Request, err error) {
	t := trouble{Title: "The database cannot be read", Cause: err.Error(), Advice: "This page comes back by itself when the database does."}
	var namesakes *namesakesError
	switch {
	case errors.Is(err, store.ErrNoDatabase):
		t.Title, t.Advice, t.Missing = "No database", "This page fills in by itself once there is one.", true
	case errors.Is(err, model.ErrNoRun):
		t.Title, t.Advice = "No such run", "It may have been renamed or deleted."
	case errors.As(err, &namesakes):
		t.Title, t.Advice = "Several runs have this name", "Choose one:"
		t.Namesakes = namesakes.runs
	case errors.Is(err, errNoRoute):
		t.Title, t.Advice = "No such page", ""
	}
	page[trouble]{Name: "trouble", Content: t}.write(d, w, r, statusOf(err), troublePage)
}

// digitGroups splits a whole number in threes. The style sheet spaces them, so a copy is plain digits.
func digitGroups[T string | int64](number T) []string {
	digits := fmt.Sprint(number)
	var groups []string
	for size := (len(digits)+2)%3 + 1; digits != ""; size = 3 {
		groups, digits = append(groups, digits[:size]), digits[size:]
	}
	return groups
}

// formatRate keeps three significant digits or more, and never uses an exponent.
func formatRate(x float64) string {
	if x <= 0 {
		return "0"
	}
	return strconv.FormatFloat(x, 'f', max(2-int(math.Floor(math.Log10(x))), 0), 64)
}
