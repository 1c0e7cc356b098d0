# Converters of pictures, sound and documents.

ffmpeg:
  operands: writes
  bare: read
  options:
    -i: { value: reads, when: { "*://*": unknown } }
    -vf, -af, -filter_complex, -f, -ss, -t, -to, -r, -map, -loglevel: text
  when: { "*://*": outside }
  examples:
    ffmpeg -y -i demo.mov -vf scale=640:-1 demo.gif: edit
    ffmpeg -i demo.mov -f flv rtmp://example.com/live: [edit, outside]

ffprobe, identify, pdfinfo, pdffonts, mediainfo:
  effect: read

magick, convert:
  operands: [reads..., writes]
  options:
    -write: writes
  when: { "*://*": unknown }
  commands:
    identify: read
    mogrify: { operands: writes }
  examples:
    magick logo.png -resize 50% small.png: edit
    magick logo.png ~/Desktop/logo.png: outside

mogrify, optipng, oxipng, pngquant, svgo:
  operands: writes
  options:
    -o, --output: writes

pdftotext, pdftoppm:
  effect: read
  operands: [reads, writes]
  options:
    -layout, -png: flag
    -f, -l, -r: text
  examples:
    pdftotext -layout spec.pdf -: read

pandoc, dot, rsvg-convert, cwebp:
  effect: run
  options:
    -o, --output: writes
  examples:
    pandoc README.md -o /tmp/readme.html: [edit, run]

plutil:
  operands: writes
  options:
    -p, -lint: { operands: reads }
    -o: writes
  examples:
    plutil -lint Info.plist: read
