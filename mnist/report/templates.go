package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"strings"
	"sync"
)

// Style is the style sheet of the page, and of the parts that other pages reuse.
//
//go:embed style.css
var Style string

//go:embed templates.html
var templateText string

var getTemplates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"percent": func(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) },
	}
	return template.Must(template.New("page").Funcs(functions).Parse(templateText))
})

// render executes one of the templates. In memory, only a fault in the template can fail.
func render[Data any](name string, data Data) template.HTML {
	var html strings.Builder
	err := getTemplates().ExecuteTemplate(&html, name, data)
	if err != nil {
		panic(err)
	}
	return template.HTML(html.String())
}
