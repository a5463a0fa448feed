"""The styles of a page's elements, from their `style` attributes and the page's own `<style>` elements."""
