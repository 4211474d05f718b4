import{a as L,b as w,c as N,d as B,e as H,p as T}from"../chunks/chunk-ET64IZUN.js";import{C as I,E as D,F as U,G as q,a as k,b as r,e as g,g as E,h as f,k as S,l as n,m as M,s as _,u as v,w as C,x as h,z as b}from"../chunks/chunk-BLEBS66E.js";import"../chunks/chunk-VIDAKMSY.js";import"../chunks/chunk-BRCEQV42.js";import{b as u}from"../chunks/chunk-HZWT6QKO.js";var F=`main{display:grid;gap:16px;max-width:560px;margin:0 auto;padding:16px}section{display:grid;gap:16px;padding:20px}.chips{gap:8px}.centred{justify-items:center;gap:12px;padding-block:28px;text-align:center}.centred [role=status]{display:grid;gap:12px}.centred h2{font-size:20px}.centred .meter{width:100%}.centred .actions{justify-content:center}.figure{font-size:36px;font-variant-numeric:tabular-nums;line-height:1}.figure.large{color:var(--accent);font-size:88px}.live{border:2px solid var(--error-color)}.microphone{--mdc-icon-size: 48px;display:grid;place-items:center;width:96px;height:96px;margin:24px 0 32px;border-radius:50%;background:var(--error-color);color:#fff;box-shadow:0 0 0 calc(6px + 26px * var(--loudness)) color-mix(in srgb,var(--error-color) 22%,transparent);transition:box-shadow .12s}summary{padding:14px 20px;font-weight:500;cursor:pointer}details>:not(summary){display:block;margin:0 20px 16px}code{padding:12px;border-radius:10px;background:var(--wash);font-size:13px;overflow-wrap:anywhere;user-select:all}
`;function K({sources:c,speakers:t,carried_phones:e}){let s=[c.includes("voices")&&n("count.voices",{count:t}),c.includes("phones")&&n("count.phones",{count:e})].filter(o=>o!==!1);return s.length?n("count.from",{sources:M(s)}):n(c.includes("movement")?"count.from_movement":"count.nobody")}function O(c,t,e){let{people:s,low:o,high:i}=t;return r`
    <p class="figure large">${i===null&&s?`${s}+`:s}</p>
    <h2>${n("count.people",{count:s,room:c})}</h2>
    <p>${K(t)}</p>
    ${i!==null&&o<i?r`<p>${n("count.range",{low:o,high:i})}</p>`:g}
    <p class="quiet">${[n("count.silent_people"),...e].join(" ")}</p>
    <p class="quiet">${n("count.dropped")}</p>
  `}var G={echoCancellation:!1,noiseSuppression:!1,autoGainControl:!1},V=[-5.85,-4.42,-.92,8.17],Q=7200,x=class{constructor(){this.hasMotion=!1;this.#e=new AudioContext;this.#s=new AbortController;this.#t=[]}#e;#s;#t;async open(t,e){let{signal:s}=this.#s,o=window.DeviceMotionEvent?.requestPermission?.().catch(()=>{}),i=await navigator.mediaDevices.getUserMedia({audio:G});this.#n(()=>i.getTracks().forEach(a=>a.stop())),s.throwIfAborted(),await Promise.all([o,this.#e.audioWorklet.addModule(new URL("downsample.js",import.meta.url))]);let l={channelCount:1,channelCountMode:"explicit"},y=new AudioWorkletNode(this.#e,"downsample",l);y.port.onmessage=({data:a})=>{s.aborted||t(a,new Float32Array(this.#t.splice(0)))},[...V.map(a=>new BiquadFilterNode(this.#e,{frequency:Q,Q:a})),y,this.#e.destination].reduce((a,p)=>a.connect(p),this.#e.createMediaStreamSource(i)),await this.#e.resume(),i.getAudioTracks()[0]?.addEventListener("ended",e,{signal:s});let z=performance.now(),R=({timeStamp:a,accelerationIncludingGravity:p})=>{typeof p?.x=="number"&&(this.hasMotion=!0,this.#t.push((a-z)/1e3,p.x,p.y??0,p.z??0))};window.addEventListener("devicemotion",R,{signal:s});let P=new L;P.set(!0),this.#n(()=>P.set(!1))}close(){this.#s.signal.aborted||(this.#s.abort(),this.#e.close())}#n(t){this.#s.signal.aborted?t():this.#s.signal.addEventListener("abort",t)}};var Z={audio:"a",motion:"m",finish:"f",cancel:"c"},[j,J]=[-65,-20],X=32768,$=class{constructor(t,e,s){this.hass=t;this.area=e;this.changed=s;this.progress={phase:"starting"};this.loudness=0;this.sensors=new x;this.#t=new AbortController;this.finish=()=>{this.progress.phase==="listening"&&(this.sensors.close(),this.#r("finish"),this.#o({...this.progress,phase:"waiting"}))};this.cancel=()=>{this.#e===void 0?(this.close(),this.#o({phase:"cancelled",kept:null})):(this.sensors.close(),this.#r("cancel"),this.#o({phase:"cancelling"}))};this.#i=()=>{document.hidden&&this.finish()};this.#l=(t,e)=>{if(this.progress.phase!=="listening")return;this.#r("audio",t),e.length&&this.#r("motion",e);let s=t.reduce((o,i)=>o+(i/X)**2,0)/t.length;this.loudness=Math.max(0,Math.min(1,(10*Math.log10(s)-j)/(J-j))),this.changed()};this.#d=()=>{this.#c({message:n("count.disconnected")})};this.#n().catch(o=>this.#c(o))}#e;#s;#t;close(){this.#t.signal.aborted||(this.#t.abort(),this.sensors.close(),this.hass.connection.removeEventListener("disconnected",this.#d),this.#s?.then(t=>t()).catch(()=>{}))}async#n(){let{signal:t}=this.#t,{connection:e}=this.hass;await this.sensors.open(this.#l,this.finish),t.throwIfAborted(),document.addEventListener("visibilitychange",this.#i,{signal:t}),e.addEventListener("disconnected",this.#d);let s={type:`${v}/people/share`,area_id:this.area.area_id},o=i=>{this.#a(i)};this.#s=e.subscribeMessage(o,s,{resubscribe:!1}),await this.#s}async#a(t){let{phase:e}=this.progress;if(!(this.#t.signal.aborted||e==="cancelling"&&!["cancelled","failed"].includes(t.phase)))switch(t.phase){case"joined":this.#e=t.handler;break;case"listening":{let s=performance.now()+1e3*t.seconds_left;this.#o({...t,endsAt:s,phase:e==="waiting"?e:"listening"}),this.#i();break}case"counting":this.sensors.close(),this.#o(t);break;case"cancelled":this.close(),this.#o(t);break;case"done":{let s=await Promise.all(t.notes.map(o=>w(this.hass,o)));if(this.progress.phase==="cancelling")return;this.close(),this.#o({phase:"done",count:t,notes:s});break}case"failed":await this.#c(t)}}#i;#l;#r(t,e=new Uint8Array){let s=new Uint8Array(2+e.byteLength);s.set([this.#e??0,Z[t].charCodeAt(0)]),s.set(new Uint8Array(e.buffer),2),this.hass.connection.socket?.send(s)}#d;async#c(t){if(this.#t.signal.aborted)return;this.close();let e=`count.microphone.${t instanceof DOMException?t.name:""}`;this.#o({phase:"failed",message:S(e)?n(e):await w(this.hass,t)})}#o(t){this.progress=t,this.changed()}};var d=class extends U{constructor(){super();this.narrow=!1;this.areaId=new URLSearchParams(location.search).get("area");this.#e=async()=>{this.obstacle=await this.hass.callWS({type:`${v}/people/check`}).then(()=>{},e=>w(this.hass,e))};this.#s=()=>{this.share?.close(),this.share=void 0};new N(this),B(this)}static{this.styles=[k(H),k(F)]}disconnectedCallback(){super.disconnectedCallback(),this.#s()}hassChanged(e){return["areas","dockedSidebar","connected"].some(s=>this.hass[s]!==e[s])}willUpdate(e){let s=e.get("hass")?.connected===!1;(e.has("loadedLanguage")||s)&&this.#e()}render(){let{share:e}=this,s=e?this.#t(e):this.#n();return r`${D(this,n("count.title"))}
      <main>${T(e?.progress.phase,s)}</main>`}#e;#s;#t(e){let{progress:s}=e;switch(s.phase){case"listening":return this.#i(e,s);case"done":return r`<section class="card centred">
          <div role="status">${O(e.area.name,s.count,s.notes)}</div>
          ${h("tonal",n("count.again"),this.#s)}
        </section>`;case"cancelled":{let o=s.kept===null?"":n("count.kept",{count:s.kept});return this.#n(b("info",n("count.cancelled"),`${n("count.cancelled.text")} ${o}`))}case"failed":return this.#n(b("error",n("error.title"),s.message));default:{let o=s.phase==="waiting"&&s.phones===1?"counting":s.phase;return r`<section class="card centred">
          <div class="spinner"></div>
          <h2 aria-live="polite">${n(`count.${o}`)}</h2>
          <p class="quiet">${n(o==="starting"?"count.allow":"count.microphone_off")}</p>
          ${h("plain",n("common.cancel"),e.cancel,{disabled:o==="cancelling"})}
        </section>`}}}#n(e){let s=_(this.hass),o=this.hass.areas[this.areaId??""],i=()=>this.share=o&&new $(this.hass,o,()=>this.requestUpdate()),l=m=>r`<button
        type="button"
        class="choice"
        ?data-ticked=${m===o}
        aria-pressed=${m===o}
        @click=${()=>this.areaId=m.area_id}
      >
        <span>${m.name}</span>
      </button>`,y=!o||!isSecureContext||!!this.obstacle;return r`
      ${this.obstacle?b("error",n("count.unavailable"),this.obstacle,h("plain",n("common.retry"),this.#e)):e}
      ${isSecureContext?g:b("warning",n("count.https"),n("count.https.text"))}
      <section class="card">
        <h2>${n("common.which_room")}</h2>
        ${s.length?r`<div class="chips">${s.map(l)}</div>`:r`<p>${n("count.no_areas")}</p>`}
        <p class="quiet">${n("count.explanation")}</p>
        ${h("filled",n("count.start"),i,{icon:"mdi:microphone",disabled:y})}
      </section>
      ${this.#a(o)}
    `}#a(e){return r`<details class="card" @toggle=${async()=>{let o={type:`${v}/people/push_address`},i=await this.hass.callWS(o).catch(()=>{});this.pushAddress=i&&new URL(i.address,location.origin).href}}>
      <summary>${n("count.logger")}</summary>
      <p class="quiet">${n("count.logger.text")}</p>
      ${e?r`<code>${this.pushAddress&&`${this.pushAddress}?area=${encodeURIComponent(e.area_id)}`}</code>`:r`<p>${n("count.logger.choose")}</p>`}
    </details>`}#i(e,{endsAt:s,seconds:o,phones:i}){let l=Math.max(0,Math.round((s-performance.now())/1e3));return r`<section class="card centred live">
      <div class="microphone" style="--loudness: ${e.loudness.toFixed(2)}">${C("mdi:microphone")}</div>
      <h2 aria-live="polite">${n("count.listening",{room:e.area.name})}</h2>
      <p class="figure" role="timer">${Math.floor(l/60)}:${String(l%60).padStart(2,"0")}</p>
      ${I(1-l/o)}
      <p class="quiet">
        ${n(e.sensors.hasMotion?"count.sharing_both":"count.sharing_microphone")}
        ${i>1?n("count.taking_part",{count:i}):g} ${n("count.keep_open")}
      </p>
      <div class="actions">
        ${h("plain",n("common.cancel"),e.cancel)} ${h("filled",n("count.stop"),e.finish)}
      </div>
    </section>`}};u([E({type:Boolean})],d.prototype,"narrow",2),u([f()],d.prototype,"areaId",2),u([f()],d.prototype,"share",2),u([f()],d.prototype,"obstacle",2),u([f()],d.prototype,"pushAddress",2);q("csi-rooms-count",d);
