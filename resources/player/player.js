// Paints the scenes that export/page.py packed, one frame at a time. It works nothing out for itself.

customElements.get("svmviz-player") || (() => {
  const ICONS = {
    start: "M4 4h3v16H4zM20 4v16L8 12z",
    back: "M17 5v14L6 12z",
    play: "M7 3v18l14-9z",
    pause: "M5 4h5v16H5zM14 4h5v16h-5z",
    forward: "M7 5v14l11-7z",
    end: "M17 4h3v16h-3zM4 4v16l12-8z",
  };
  const button = (name, tip) =>
    `<button class="${name}" title="${tip}" aria-label="${tip}"><svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg></button>`;
  const SKELETON = `
    <style></style>
    <div class="player" tabindex="0">
      <figure><figcaption></figcaption><canvas class="plot" role="img"></canvas><div class="legend"></div></figure>
      <div class="controls">
        ${button("start", "To the start (Home)")}${button("back", "Step back (Left)")}${button("play", "Play or pause (Space)")}
        ${button("forward", "Step forward (Right)")}${button("end", "To the end (End)")}
        <div class="scrub"><input type="range" min="0" value="0" aria-label="Frame"><output></output></div>
      </div>
      <div class="story"></div>
    </div>`;
  const FONT = "system-ui, sans-serif", BOX_CHAPTER = 3;

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  async function unpack(text) {
    const packed = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const content = await new Response(stream).arrayBuffer();
    const end = 4 + new DataView(content).getUint32(0, true);
    return { ...JSON.parse(new TextDecoder().decode(content.slice(4, end))), arrays: content.slice(end) };
  }

  // ---- Painting ----

  function cleared(canvas, width, height) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = "round";
    return pen;
  }

  function ink(pen, look, scale) {
    if (look.fill) (pen.fillStyle = look.fill), pen.fill();
    if (!look.edge) return;
    Object.assign(pen, { strokeStyle: look.edge, lineWidth: look.width * scale });
    pen.setLineDash(look.dash.map((length) => length * pen.lineWidth));
    pen.stroke();
  }

  function path(pen, places, closed) {
    pen.beginPath();
    for (const [x, y] of places) pen.lineTo(x, y);
    if (closed) pen.closePath();
  }

  function mark(pen, film, look, [x, y], size, scale) {
    const outline = film.symbols[look.symbol], span = size * scale;
    if (outline) path(pen, outline.map(([across, up]) => [x + span * across, y - span * up]), true);
    else pen.beginPath(), pen.arc(x, y, span / 2, 0, 2 * Math.PI);
    ink(pen, look, scale);
  }

  // Shades and places are stored as changes from the one before.
  function field(pen, film, part, plot) {
    const [changes, colours] = [part.shades, part.colours].map((range) => new Uint8Array(film.arrays.slice(...range)));
    const image = new ImageData(part.columns, changes.length / part.columns);
    let shade = 0;
    changes.forEach((change, k) => {
      shade = (shade + change) & 255;
      image.data.set(colours.subarray(3 * shade, 3 * shade + 3), 4 * k);
      image.data[4 * k + 3] = 255;
    });
    const tile = element("canvas", { width: image.width, height: image.height });
    tile.getContext("2d").putImageData(image, 0, 0);
    pen.drawImage(tile, 0.5, 0.5, image.width - 1, image.height - 1, plot.left, plot.top, plot.width, plot.height);
  }

  function placesOf(film, part, plot) {
    const moves = new Int16Array(film.arrays.slice(...part.places)), places = [];
    for (let k = 0, x = 0, y = film.span; k < moves.length; k += 2) {
      x += moves[k];
      y -= moves[k + 1];
      places.push([plot.left + (x / film.span) * plot.width, plot.top + (y / film.span) * plot.height]);
    }
    return places;
  }

  function callout(pen, film, part, text, [x, y], plot, scale) {
    const size = 13 * part.scale, margin = plot.margin ?? 0;
    if (x < plot.left - 1 || x > plot.left + plot.width + 1 || y < plot.top - 1 || y > plot.top + plot.height + 1) return;
    Object.assign(pen, { font: `${size}px ${FONT}`, textAlign: "left", textBaseline: "top" });
    const width = pen.measureText(text).width;
    const inside = (at, length, first, room) => Math.min(Math.max(at, first - margin + 2), first + room + margin - length - 2);
    x = inside(x + scale * part.offset[0] - part.anchor[0] * width, width, plot.left, plot.width);
    y = inside(y - scale * part.offset[1] - (1 - part.anchor[1]) * size, size, plot.top, plot.height);
    if (part.halo) (pen.fillStyle = `${film.colours.paper}cc`), pen.fillRect(x - 2, y - 1, width + 4, size + 2);
    pen.fillStyle = part.colour;
    pen.fillText(text, x, y);
  }

  function paint(pen, film, numbers, plot, scale) {
    for (const part of numbers.map((number) => film.parts[number])) {
      if (part.kind === "field") {
        field(pen, film, part, plot);
        continue;
      }
      const places = placesOf(film, part, plot);
      if (part.kind === "marks") {
        new Uint8Array(film.arrays.slice(...part.sizes)).forEach((size, k) => mark(pen, film, part, places[k], size, scale));
      } else if (part.kind === "texts") {
        part.texts.forEach((text, k) => callout(pen, film, part, text, places[k], plot, scale));
      } else {
        for (const length of part.lengths) {
          path(pen, places.splice(0, length), part.kind === "areas");
          ink(pen, part, Math.sqrt(scale));
        }
      }
    }
  }

  // A text may be squeezed a little. Beyond that it loses its middle.
  function shortened(pen, text, room) {
    const letters = [...text], kept = Math.floor((1.15 * letters.length * room) / pen.measureText(text).width);
    if (!text || kept >= letters.length) return text;
    return [...letters.slice(0, (2 * kept) / 3), "…", ...letters.slice(letters.length - Math.floor(kept / 3) + 1)].join("");
  }

  function paintPlot(canvas, film, frame, room, tallest) {
    const [across, up] = film.axes, gauge = canvas.getContext("2d");
    gauge.font = `12px ${FONT}`;
    const widest = (ticks) => Math.max(0, ...ticks.map(([, text]) => gauge.measureText(text).width));
    const left = Math.ceil(widest(up.ticks[0])) + (up.label ? 28 : 8), bottom = across.label ? 40 : 22, edge = 8;
    const width = Math.floor(Math.max(40, Math.min(room - left - edge, (tallest - bottom - edge) / film.shape)));
    const height = Math.round(width * film.shape), plot = { left, top: edge, width, height };
    const pen = cleared(canvas, left + width + edge, edge + height + bottom);

    pen.save();
    pen.rect(left, edge, width, height);
    pen.clip();
    paint(pen, film, frame.parts, plot, Math.min(1.2, ((width * height) / 520 ** 2) ** 0.35));
    pen.restore();

    Object.assign(pen, { strokeStyle: film.colours.muted, fillStyle: film.colours.muted, font: `12px ${FONT}` });
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    pen.strokeRect(left - 0.5, edge - 0.5, width + 1, height + 1);
    for (const [share, text] of across.ticks.find((ticks) => ticks.length * (widest(ticks) + 24) < width) ?? []) {
      const x = left + share * width;
      pen.fillRect(x - 0.5, edge + height, 1, 4);
      pen.fillText(text, Math.min(x, left + width + edge - pen.measureText(text).width / 2), edge + height + 14);
    }
    pen.textAlign = "right";
    for (const [share, text] of up.ticks.find((ticks) => ticks.length * 32 < height) ?? []) {
      const y = edge + (1 - share) * height;
      pen.fillRect(left - 4, y - 0.5, 4, 1);
      pen.fillText(text, left - 7, y);
    }
    Object.assign(pen, { fillStyle: film.colours.ink, font: `14px ${FONT}`, textAlign: "center" });
    pen.fillText(shortened(pen, across.label, width), left + width / 2, edge + height + 31, width);
    pen.rotate(-Math.PI / 2);
    pen.fillText(shortened(pen, up.label, height), -edge - height / 2, 9, height);
  }

  function legendEntries(film, looks) {
    return looks.map((look) => {
      const sample = element("canvas"), pen = cleared(sample, 22, 16);
      if (look.kind === "marks") mark(pen, film, look, [11, 8], look.size, 1);
      else if (look.kind === "lines") path(pen, [[1, 8], [21, 8]]), ink(pen, look, 1);
      else pen.rect(2, 3, 18, 10), ink(pen, look, 1);
      return element("span", {}, sample, look.label);
    });
  }

  function alphaBox(film, box) {
    const canvas = element("canvas"), side = 130, margin = 14, pen = cleared(canvas, side + 2 * margin, side + margin);
    pen.save();
    pen.rect(0, 0, side + 2 * margin, side + margin);
    pen.clip();
    paint(pen, film, box.parts, { left: margin, top: margin / 2, width: side, height: side, margin: margin / 2 }, 1);
    const legend = element("div", { className: "legend" }, ...legendEntries(film, box.legend));
    return element("div", { className: "box" }, canvas, legend);
  }

  // ---- Playing ----

  customElements.define("svmviz-player", class extends HTMLElement {
    position = 0;

    async connectedCallback() {
      if (this.unpacking) return;
      this.unpacking = unpack(this.dataset.film);
      const film = (this.film = await this.unpacking), root = this.attachShadow({ mode: "open" });
      root.innerHTML = SKELETON;
      this.find = (selector) => root.querySelector(selector);
      this.find("style").textContent = film.style;
      for (const [name, colour] of Object.entries(film.colours)) this.style.setProperty(`--${name}`, colour);
      this.find(".legend").append(...legendEntries(film, film.legend));
      this.last = this.find("input").max = film.frames.length - 1;
      this.listen();
      this.show(0);
    }

    disconnectedCallback() {
      if (this.timer) this.pause();
    }

    listen() {
      const by = (frames) => () => this.go(this.position + frames);
      const acts = { start: by(-Infinity), back: by(-1), play: () => this.toggle(), forward: by(1), end: by(Infinity) };
      for (const [name, act] of Object.entries(acts)) this.find(`.${name}`).onclick = act;
      this.find("input").oninput = (event) => this.go(event.target.valueAsNumber);

      const keys = { Home: acts.start, ArrowLeft: acts.back, " ": acts.play, ArrowRight: acts.forward, End: acts.end };
      Object.assign(keys, { PageUp: acts.back, PageDown: acts.forward }); // A presenter's clicker sends these.
      (this.hasAttribute("alone") ? document : this).addEventListener("keydown", (event) => {
        if (!keys[event.key] || event.ctrlKey || event.altKey || event.metaKey) return;
        event.preventDefault();
        event.stopPropagation(); // A notebook has its own uses for these keys.
        keys[event.key]();
      });

      // A swipe across the picture turns it like a page, and a tap plays or pauses.
      const plot = this.find(".plot");
      plot.onpointerdown = (down) => {
        plot.onpointerup = (up) => {
          const moved = up.clientX - down.clientX;
          if (down.button === 0) (Math.abs(moved) < 24 ? acts.play : moved < 0 ? acts.forward : acts.back)();
          plot.onpointerup = null;
        };
      };
      addEventListener("resize", () => this.show(this.position));
      let width = 0;
      new ResizeObserver(() => {
        if (width === (width = this.clientWidth)) return;
        requestAnimationFrame(() => {
          this.find("figcaption").style.minHeight = "";
          this.show(this.position);
        });
      }).observe(this);
    }

    go(position) {
      this.pause();
      this.show(position);
    }

    pause() {
      this.timer = clearInterval(this.timer);
      this.find(".play path").setAttribute("d", ICONS.play);
    }

    toggle() {
      if (this.timer) return this.pause();
      if (this.position === this.last) this.show(0);
      this.find(".play path").setAttribute("d", ICONS.pause);
      const advance = () => (this.position + 1 < this.last ? this.show(this.position + 1) : this.go(this.last));
      this.timer = setInterval(advance, 1000 / this.film.rate);
    }

    show(wanted) {
      const { film, find } = this, position = (this.position = Math.min(Math.max(wanted, 0), this.last));
      const frame = film.frames[position];
      const caption = find("figcaption"), unbroken = (line) => line.replace(/ ([=≈]) /g, "\u00a0$1\u00a0");
      caption.replaceChildren(...frame.title.map((line) => element("div", {}, unbroken(line))));
      caption.style.minHeight = `${caption.offsetHeight}px`; // It never shrinks, so the buttons stay under the finger.
      const around = caption.offsetHeight + find(".legend").offsetHeight + 100;
      const tallest = this.hasAttribute("alone") ? Math.max(innerHeight - around, 220) : 420;
      paintPlot(find(".plot"), film, frame, find("figure").clientWidth, tallest);
      find(".plot").ariaLabel = frame.title.join(". ");

      const passages = frame.story.map((innerHTML) => element("div", { innerHTML }));
      if (frame.box) {
        const table = passages[BOX_CHAPTER].querySelector("table");
        passages[BOX_CHAPTER].append(element("div", { className: "beside" }, table, alphaBox(film, frame.box)));
      }
      find(".story").replaceChildren(...passages);

      find("input").value = position;
      find("input").ariaValueText = find("output").textContent = frame.moment;
      for (const name of ["start", "back"]) find(`.${name}`).ariaDisabled = position === 0;
      for (const name of ["forward", "end"]) find(`.${name}`).ariaDisabled = position === this.last;
    }
  });
})();
