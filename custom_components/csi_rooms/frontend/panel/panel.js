import{a as pt,b as he,c as mt,d as ht,e as ut,f as ue,g as I,h as F,i as gt,j as ft,k as G,l as T,m as vt,n as $t,o as ge,p as V}from"../chunks/chunk-ET64IZUN.js";import{A as W,B as O,C as pe,D as me,E as Ke,F as ct,G as dt,a as st,b as l,c as We,d as q,e as d,g as Fe,h as rt,j as N,k as E,l as i,m as _,n as Ge,o as ce,p as j,q as at,r as de,s as z,t as lt,u as C,v as Ve,w as x,x as u,y as S,z as y}from"../chunks/chunk-BLEBS66E.js";import"../chunks/chunk-VIDAKMSY.js";import"../chunks/chunk-BRCEQV42.js";import{b as le}from"../chunks/chunk-HZWT6QKO.js";var H=class{constructor(e,n,o){this.host=e;this.request=n;this.take=o;e.addController(this)}#e;hostConnected(){this.host.requestUpdate()}hostDisconnected(){this.#e?.close()}hostUpdated(){let{connection:e}=this.host.hass,n=this.host.isConnected&&e.connected?this.request():void 0,o=JSON.stringify(n);if(o===this.#e?.key||(this.#e?.close(),!n))return;let s=()=>{e.removeEventListener("disconnected",s),this.#e===p&&(this.#e=void 0),this.host.requestUpdate()},r=h=>{this.#e===p&&(this.take(h),this.host.requestUpdate())},a=e.subscribeMessage(r,n,{resubscribe:!1}),c=()=>{s(),a.then(h=>h()).catch(()=>{})},p=this.#e={key:o,close:c};e.addEventListener("disconnected",s),a.catch(()=>setTimeout(s,2e3))}};var xt=`main{max-width:1600px;margin:0 auto;padding:16px 16px 48px;container-type:inline-size}.stack{display:grid;align-content:start;gap:12px}.narrow{max-width:560px;margin:0 auto}.heading{display:flex;align-items:center;gap:12px}.heading>:is(h2,h3,strong){flex:1}.heading>:is(.plain,.round){margin:-10px -8px -10px 0}.pinned,.selection{position:sticky;bottom:max(12px,env(safe-area-inset-bottom));z-index:2}summary{padding:10px 0;font-weight:500;cursor:pointer}details>p{margin-bottom:8px}.tabs{display:flex;gap:4px;margin:-4px 0 12px}.tabs a{min-height:40px;padding:0 16px;border-radius:20px;color:var(--secondary-text-color);font-weight:500}.tabs [aria-current=page]{background:var(--tint);color:var(--primary-text-color)}.readiness{--mdc-icon-size: 16px;display:flex;gap:6px;color:var(--secondary-text-color);font-size:12px;line-height:16px;hyphens:auto}.readiness[data-works] ha-icon{color:var(--success-color)}.picker{display:grid;gap:12px}.picker .chips{gap:8px}dialog{flex-direction:column;width:560px;max-width:100%;max-height:88dvh;margin-top:6dvh;padding:0;border:0;border-radius:24px;background:var(--card-background-color);color:inherit}dialog[open]{display:flex}dialog::backdrop{background:#0000007f}dialog .head{display:flex;align-items:center;gap:12px;padding:16px 12px 12px 20px}dialog h2{font-size:18px;line-height:1.3}dialog>.notice{margin:0 20px 12px}dialog .body{display:grid;gap:14px;padding:4px 20px max(16px,env(safe-area-inset-bottom));overflow-y:auto;overscroll-behavior:contain}dialog .foot{display:flex;flex-wrap:wrap;justify-content:flex-end;align-items:center;margin-inline-end:-12px}dialog .foot .lines{flex-basis:140px}@media(max-width:600px){dialog{width:100%;margin:auto 0 0;border-radius:24px 24px 0 0}}
`;var wt=`.columns{display:grid;gap:24px;margin-top:12px}.columns h2{padding-inline-start:4px}@container (min-width: 980px){.columns{grid-template:auto 1fr / 1fr 380px;gap:0 24px}.columns .picture{grid-area:1 / 1 / 3}.columns .questions{grid-column:2;margin-bottom:24px}.columns .lists{grid-column:2}}.summary{display:flex;flex-wrap:wrap;align-items:center;gap:16px 32px;padding:20px}.summary .lines{flex:100 1 320px;gap:8px}.summary h2{font-size:22px;font-weight:400;line-height:1.25}.summary .quiet{font-size:14px}.summary>button{flex-grow:1}.goal{display:flex;gap:8px}.goal ha-icon{color:var(--accent)}.last-step{display:flex;flex:100%;flex-wrap:wrap;align-items:center;justify-content:space-between;margin:0 -8px -14px 0;padding-top:6px;border-top:1px solid var(--divider-color)}.selection{display:grid;gap:12px;width:min(100%,560px);margin:0 auto;padding:16px 16px 12px;box-shadow:0 4px 24px #0000004d}.question{align-content:start;display:grid;gap:10px;padding:14px 16px 12px}.search{display:flex;align-items:center;padding-inline-start:24px;color:var(--secondary-text-color)}.search input{height:52px;padding-inline-start:20px;background:none;color:var(--primary-text-color);outline-offset:-4px}.fold{border-top:1px solid var(--divider-color)}.fold h3{display:flex}.subject{flex:1;gap:12px;min-height:52px;padding:6px 16px;border-radius:var(--radius);outline-offset:-2px}.row{display:flex;align-items:center;padding-inline-end:4px;content-visibility:auto;contain-intrinsic-block-size:auto 52px}.row .subject{padding-inline-end:4px}.row .checkbox{gap:20px;min-height:52px;padding:6px 12px 6px 24px}.row .round{color:var(--secondary-text-color)}.card>ul,.fold>ul{padding-bottom:6px}.below-rows{display:flex;flex-wrap:wrap;margin:-6px 8px 6px 4px}.below-rows .tonal{margin:6px 4px 6px auto}.heading.padded{padding-inline-end:12px}.picture,.lists{display:grid;align-content:start;gap:12px}.picture{--wall: color-mix(in srgb, var(--primary-text-color) 24%, var(--surface))}.picture.empty{--mdc-icon-size: 64px;justify-items:center;padding:56px 16px;color:var(--secondary-text-color);text-align:center}.floor{margin:0 4px -4px;color:var(--secondary-text-color)}.plan{--gap: 14px;display:grid;grid-template-columns:repeat(var(--columns),1fr);gap:var(--gap)}.room{display:flex;position:relative;flex-direction:column;gap:10px;padding:12px;border:2px solid var(--wall);border-radius:16px;background:var(--surface);transition:border-color .4s,background-color .4s}.room h3 button{width:100%;gap:10px;border-radius:18px 8px 8px 18px;line-height:1.25;hyphens:auto}.room h3 button>ha-icon{color:var(--secondary-text-color)}.room .next-to{margin-top:auto;font-size:12px}.room .badge{position:relative}.room[data-moving]{border-color:var(--primary-color);background:color-mix(in srgb,var(--primary-color) 6%,var(--surface))}.room[data-moving] .badge{background:var(--primary-color);color:var(--text-primary-color)}.room[data-moving] .badge:after{content:"";position:absolute;inset:0;border:2px solid var(--primary-color);border-radius:50%;animation:ripple 1.6s ease-out infinite}@keyframes ripple{to{scale:1.55;opacity:0}}.door{--across: calc(var(--gap) + 4px);position:absolute;z-index:1;border:0 solid var(--wall);background:var(--surface)}.door[data-side=after]{inset-block-start:calc(50% - 22px);inset-inline-start:100%;width:var(--across);height:44px;border-block-width:2px}.door[data-side=below]{inset-block-start:100%;inset-inline-start:calc(50% - 22px);width:44px;height:var(--across);border-inline-width:2px}.legend{display:flex;flex-wrap:wrap;gap:4px 16px;padding:0 4px;color:var(--secondary-text-color);font-size:12px}.legend span{display:flex;align-items:center;gap:6px}.swatch{width:14px;height:14px;border:1px solid var(--divider-color);border-radius:4px;background:var(--wash)}.swatch[data-owner=us]{border-color:var(--primary-color);background:var(--tint)}
`;var bt=`.plot{display:grid;gap:8px;padding:12px;border:1px solid var(--divider-color);border-radius:var(--radius)}.plot>div{display:grid;grid-template-columns:fit-content(35%) 1fr;align-items:end;gap:6px 12px}.plot span{overflow:hidden;color:var(--secondary-text-color);font-size:12px;text-overflow:ellipsis;white-space:nowrap}.plot svg{width:100%;height:24px;stroke:var(--secondary-text-color);stroke-width:.7;stroke-opacity:.6}.plot span[data-own]{color:var(--accent);font-weight:500}.plot svg[data-own]{stroke:var(--primary-color);stroke-opacity:1}.plot figcaption{font-size:12px}.trace{width:100%;height:72px;overflow:visible;border-radius:4px;background:var(--wash)}.trace path{fill:none;vector-effect:non-scaling-stroke}.trace .line{stroke:var(--primary-color);stroke-width:2;stroke-linecap:round;stroke-linejoin:round}.trace .under{fill:var(--tint)}.trace .threshold{stroke:var(--secondary-text-color);stroke-dasharray:4 4}.setting{display:flex;flex-wrap:wrap;align-items:center;gap:0 12px}.setting>:first-child{flex:1 0 130px}.setting :is(input,select){flex:3 0 160px;height:44px}.setting .quiet{width:5ch;text-align:end}.cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,340px),1fr));align-items:start;gap:12px}h2.section{margin:12px 4px 0}.receiver{display:grid;gap:12px;padding:16px}.receiver[data-listening] .badge{background:var(--tint);color:var(--accent)}.receiver details{margin-block:-8px}.heard li{display:flex;justify-content:space-between;gap:12px;margin-bottom:8px}.heard .quiet{flex:none;font-variant-numeric:tabular-nums}.switch{flex:none;width:48px;height:28px;border:2px solid var(--secondary-text-color);border-radius:14px}.switch:after{content:"";width:18px;height:18px;margin-inline-start:3px;border-radius:50%;background:var(--secondary-text-color);forced-color-adjust:none;transition:margin .15s}.switch[aria-checked=true]{border-color:var(--accent);background:var(--accent)}.switch[aria-checked=true]:after{margin-inline-start:23px;background:var(--surface)}
`;var yt=`.step{display:grid;gap:16px;padding:24px 20px 16px}.step>h2{font-size:22px;font-weight:400;line-height:1.25;text-align:center;text-wrap:balance}.step>p{color:var(--secondary-text-color);text-align:center}.step>.actions>:first-child{margin-inline-end:auto}.step>ha-icon{--mdc-icon-size: 64px;margin:auto;color:var(--primary-color)}.options{padding:4px 14px;border:1px solid var(--divider-color);border-radius:var(--radius)}.options .checkbox{padding-block:6px}.options p{margin-block:8px;color:var(--secondary-text-color)}.options .plain{margin-inline-start:-12px}.outcomes{padding:0 20px}.outcome{display:grid;gap:6px;padding-block:14px}.outcome+.outcome{border-top:1px solid var(--divider-color)}.outcome .chips:not(:has(*)){display:none}.lights,.asking{display:grid;align-content:center;gap:14px;text-align:center}.lights{min-height:310px}.lights>p{color:var(--secondary-text-color)}.tap{--mdc-icon-size: 56px;flex-direction:column;justify-content:center;min-height:190px;padding:16px;border-radius:28px;background:var(--accent);color:var(--card-background-color);font-size:22px;font-weight:500;text-align:center;user-select:none;touch-action:none;transition:scale .1s}.tap:active{scale:.96}.progress{display:grid;gap:6px}.asking h3{font-size:18px;text-wrap:balance}.asking .filled{min-height:64px;border-radius:16px;font-size:17px}.asking .checkbox{text-align:start}.answers{display:grid;grid-template-columns:repeat(auto-fit,minmax(56px,1fr));gap:8px}.answers button{min-height:64px;padding:0;border-radius:16px;font-size:20px}.lineup{display:grid;gap:8px}.lineup [data-showing]{border-color:transparent;background:var(--accent);color:var(--card-background-color)}.timer{display:flex;justify-content:center;gap:8px;font-variant-numeric:tabular-nums}.ring{display:grid;position:relative;place-content:center;width:176px;height:176px;margin:auto;text-align:center}.ring strong{font-size:48px;font-weight:400;font-variant-numeric:tabular-nums;line-height:1.1}.ring svg{position:absolute;inset:0;rotate:-90deg;fill:none;stroke:var(--wash);stroke-width:7}.ring .done{stroke:var(--primary-color);stroke-dasharray:100 101;stroke-linecap:round;transition:stroke-dashoffset 1s linear}.responders{display:grid;gap:8px;padding:14px 16px}.responders li{display:grid;grid-template-columns:auto 1fr 40%;align-items:center;gap:12px;min-height:36px}.responders ha-icon{color:var(--accent)}
`;var Ye="/csi-rooms",fe=`${Ye}/receivers`,kt="/config/repairs",ve="/config/integrations/integration/csi_rooms";var mn=Object.entries({assist_satellite:"mdi:microphone",vacuum:"mdi:robot-vacuum",light:"mdi:lightbulb",media_player:"mdi:speaker",camera:"mdi:cctv",climate:"mdi:thermostat",cover:"mdi:window-shutter",lock:"mdi:lock",fan:"mdi:fan",switch:"mdi:power-plug",binary_sensor:"mdi:motion-sensor",sensor:"mdi:gauge"}),R=t=>t.hearing==="heard"||t.hearing==="listening",Z=t=>t.hearing==="unheard"||t.hearing==="quiet",$e=class{constructor(e){this.host=e;this.devices=[];this.causes=new Map;this.#t=new Map;this.#n=0;this.#r=new Set;this.#o=new Map;this.areaName=e=>this.host.hass.areas[e??""]?.name??i("common.deleted_area")}#e;#t;#n;#r;#i;#o;get status(){return this.#e?this.#e.loaded?"running":"stopped":"connecting"}get home(){return this.#e}get walk(){return this.status==="running"&&this.home.walk.phase!=="idle"?this.home.walk:void 0}get lightCheck(){return this.status==="running"&&this.home.light_check.phase!=="idle"?this.home.light_check:void 0}get secondsLeft(){return Math.max(0,Math.ceil((this.#n-performance.now())/1e3))}take({reset:e,home:n,devices:o,removed:s}){e&&this.#t.clear(),this.#e={...e?{}:this.#e,...n},"walk"in n&&this.walk&&(this.#n=performance.now()+this.walk.left*1e3),"groups"in n&&(this.#r=new Set(n.groups?.flatMap(r=>r.devices)));for(let r of s)this.#t.delete(r);for(let r of o)this.#t.set(r.id,r);(e||s.length||o.length)&&(this.devices=[...this.#t.values()].sort(j))}device(e){return this.#t.get(e)}devicesOf(e){return e.flatMap(n=>this.#t.get(n)??[])}standing(e){return e.ignored?"ignored":e.action==="ask"?"asked":e.suggested&&e.suggested!==e.area?"suggested":e.area?e.owner==="us"?"placed":"chosen":e.portable?"portable":this.#r.has(e.id)?"grouped":e.can_flash&&!e.never_flash?"flashable":R(e)?"waiting":Z(e)?"unheard":"manual"}withStanding(...e){return this.devices.filter(n=>e.includes(this.standing(n)))}deviceIcon(e){let{entities:n}=this.host.hass;if(n!==this.#i){this.#i=n;let s=Object.values(n).filter(r=>!r.entity_category);this.#o=Map.groupBy(s,r=>r.device_id)}let o=this.#o.get(e.id)?.map(s=>s.entity_id.split(".")[0]);return mn.find(([s])=>o?.includes(s))?.[1]??"mdi:access-point"}};var ee=t=>({device_id:t.map(e=>e.id)}),te=t=>({name:t.length===1&&t[0]?.name||i("common.devices",{count:t.length}),count:t.length}),P=(t,e,n)=>t.decide("set_area",{...ee(e),area_id:n},i("done.chosen",{...te(e),room:t.model.areaName(n)}));function we(t,e){let n=new Set(e.map(s=>s.suggested??s.area)),[o]=n;return t.attempt(()=>n.size===1&&o?P(t,e,o):t.decide("set_area",ee(e),i("done.accepted",te(e))))}var be=(t,e)=>t.attempt(()=>t.decide("undo",ee(e),i("done.undone",te(e)))),Qe=(t,e)=>t.attempt(()=>t.decide("release",ee(e),i("done.released",te(e)))),xe=(t,e,n=!0)=>t.attempt(()=>t.commands.act("ignore",{...ee(e),ignored:n}),i(n?"done.ignored":"done.unignored",te(e))),ne=(t,e)=>t.attempt(()=>t.commands.act("take_back",{step_id:e}),i("done.taken_back")),B=(t,e)=>u("tonal",e.length>1?i("choice.accept_all",{count:e.length}):i("choice.accept"),()=>we(t,e)),ye=(t,e)=>u("plain",i(e.length>1?"choice.undo_all":"choice.undo"),()=>be(t,e)),K=(t,e)=>({label:i(e.light?"choice.flash":"choice.chime"),icon:e.light?"mdi:lightbulb-on-outline":"mdi:bell-ring-outline",run:()=>t.attempt(()=>t.commands.act("flash",{device_id:e.id}))});function ke(t,e){let n=t.model.standing(e),{name_step:o,area:s}=e;if(n==="ignored")return[{label:i("choice.unignore"),icon:"mdi:eye-outline",inRow:!0,run:()=>xe(t,[e],!1)}];let r=[],a=(c,p,h,g)=>r.push({label:c,icon:p,inRow:h,run:g});return(n==="placed"||n==="suggested")&&a(i("choice.accept"),"mdi:check",!0,()=>we(t,[e])),n==="placed"&&a(i("choice.undo"),"mdi:undo",!0,()=>be(t,[e])),s&&(n==="suggested"||n==="asked")&&a(i("choice.keep"),"mdi:pin-outline",!0,()=>t.attempt(()=>P(t,[e],s))),o&&a(i("choice.unname"),"mdi:undo-variant",!1,()=>ne(t,o)),e.owner==="cleared"&&R(e)&&a(i("choice.release"),"mdi:autorenew",!1,()=>Qe(t,[e])),a(i("choice.ignore"),"mdi:eye-off-outline",!s,()=>xe(t,[e])),r}var _e=class{constructor(e){this.host=e}#e=new Map;async act(e,n={}){await this.#t({type:"call_service",domain:C,service:e,service_data:n})}async ask(e,n={}){let o={type:"call_service",domain:C,service:e,service_data:n};return(await this.#t({...o,return_response:!0})).response}send(e,n={}){return this.#t({type:`${C}/${e}`,...n})}async ensureArea(e){return(Object.values(this.host.hass.areas).find(o=>j(o,{name:e})===0)??await this.#t({type:"config/area_registry/create",name:e})).area_id}#t(e){let n=JSON.stringify(e),o=this.#e.get(n)??this.host.hass.callWS(e).finally(()=>this.#e.delete(n));return this.#e.set(n,o),o}};var Se=60,hn=3,Ce=100,oe=class{#e=[];add(e,n=performance.now()/1e3){this.#e=[...this.#e.filter(o=>o.time>=n-Se),{time:n,values:e}]}stretches(e){let n=this.#e.at(-1)?.time??0,o=[],s=-1/0;for(let{time:r,values:a}of this.#e){let c=a[e]??null;c!==null&&(r-s>hn&&o.push([]),o.at(-1)?.push([n-r,c])),s=c===null?-1/0:r}return o}};function Ae(t,e,n,o){let s=a=>((1-a)*Ce).toFixed(1),r=t.stretches(e).map(a=>{let c=a.map(([h,g])=>[(Se-h).toFixed(2),s(g)]),p=c.join(" ");return We`
      <path class="under" d="M${c[0]?.[0]},${Ce} ${p} V${Ce}" />
      <path class="line" d="M${p} h0" />`});return l`<svg
    class="trace"
    viewBox="0 0 ${Se} ${Ce}"
    preserveAspectRatio="none"
    role="img"
    aria-label=${n}
  >
    ${r} ${o===void 0?d:We`<path class="threshold" d="M0,${s(o)} H${Se}" />`}
  </svg>`}var Re=class{constructor(e,n){this.disturbance=new oe;this.movement=new oe;this.thresholds={};let o=()=>{let{shown:s}=e.sheets,r=s?.kind==="device"?e.model.device(s.id):void 0;return r?Z(r):e.tour.step==="prepare"&&!!e.model.walk};new H(e,()=>n()||o()?{type:`${C}/receivers/subscribe`}:void 0,s=>{"trace"in s?this.disturbance.add(s.trace.values):(this.reception=s,e.model.causes=new Map(s.unheard.map(r=>[r.device_id,r])))}),new H(e,()=>e.sheets.shown?.kind==="room"?{type:`${C}/movement/subscribe`}:void 0,s=>{let r=Object.entries(s);this.movement.add(Object.fromEntries(r.map(([a,{probability:c}])=>[a,c]))),this.thresholds=Object.fromEntries(r.map(([a,{threshold:c}])=>[a,c]))})}};var ie=(t,e)=>l`<a class="plain" href=${t}>${e}</a>`,De=()=>ie(ve,i("common.settings")),Xe=()=>ie(kt,i("common.repairs"));function _t({model:{home:t},tour:e}){let n=t.receivers.filter(s=>s.trouble),o=t.walker?.name;return[e.taken?y("info",o?i("taken.title",{name:o}):i("taken.unnamed"),i("taken.text"),u("plain",i("taken.take_over"),e.takeOver)):d,t.status==="engine_error"?y("error",i("engine.title"),i("engine.text"),Xe()):d,n.map(({title:s})=>y("error",i("trouble.title",{name:s}),i("trouble.text"),ie(fe,i("receivers.title"))))]}var Ct=(t,e,n)=>{let o=new Map;for(let s=e;s<=n;s++)o.set(t[s],s);return o},k=I(class extends F{constructor(t){if(super(t),t.type!==ue.CHILD)throw Error("repeat() can only be used in text expressions")}dt(t,e,n){let o;n===void 0?n=e:e!==void 0&&(o=e);let s=[],r=[],a=0;for(let c of t)s[a]=o?o(c,a):a,r[a]=n(c,a),a++;return{values:r,keys:s}}render(t,e,n){return this.dt(t,e,n).values}update(t,[e,n,o]){let s=$t(t),{values:r,keys:a}=this.dt(e,n,o);if(!Array.isArray(s))return this.ut=a,r;let c=this.ut??=[],p=[],h,g,m=0,v=s.length-1,f=0,w=r.length-1;for(;m<=v&&f<=w;)if(s[m]===null)m++;else if(s[v]===null)v--;else if(c[m]===a[f])p[f]=T(s[m],r[f]),m++,f++;else if(c[v]===a[w])p[w]=T(s[v],r[w]),v--,w--;else if(c[m]===a[w])p[w]=T(s[m],r[w]),G(t,p[w+1],s[m]),m++,w--;else if(c[v]===a[f])p[f]=T(s[v],r[f]),G(t,s[m],s[v]),v--,f++;else if(h===void 0&&(h=Ct(a,f,w),g=Ct(c,m,v)),h.has(c[m]))if(h.has(c[v])){let b=g.get(a[f]),ze=b!==void 0?s[b]:null;if(ze===null){let it=G(t,s[m]);T(it,r[f]),p[f]=it}else p[f]=T(ze,r[f]),G(t,s[m],ze),s[b]=null;f++}else ge(s[v]),v--;else ge(s[m]),m++;for(;f<=w;){let b=G(t,p[w+1]);T(b,r[f]),p[f++]=b}for(;m<=v;){let b=s[m++];b!==null&&ge(b)}return this.ut=a,vt(t,p),q}});var un=.99,Ee=(...t)=>t.filter(Boolean).join(" ");function se(t,e={}){let n=`${t}.text`;return E(t)&&E(n)?{brief:i(t,e),full:i(n,e)}:void 0}var Pe=({cause:t,placeholders:e})=>se(`cause.${t}`,e)??{brief:i("cause.unknown"),full:i("cause.unknown.text")};function Je(t,e){if(!Z(e))return;let n=e.hearing==="quiet"?"quiet":"unknown";return Pe(t.causes.get(e.id)??{cause:n,placeholders:{}})}function gn(t,e){let n=t.standing(e);if(n==="portable")return{brief:i("device.portable"),full:i("device.portable.text")};if(e.reason==="serves_elsewhere")return{brief:i("device.relay"),full:i("device.relay.text")};if(n==="flashable"){let s=e.light?"light":"speaker";return{brief:i(`device.${s}`),full:i(`device.${s}.text`)}}if(!R(e))return Je(t,e)??{brief:i("device.manual"),full:i("device.manual.text")};let o=Ge(e.candidates.slice(0,2).map(t.areaName));return(e.status==="between_rooms"&&o?se("status.between",{rooms:o}):void 0)??se(`status.${e.status??""}`)??{brief:i("status.waiting"),full:i("status.waiting.text")}}function fn(t,{area:e,options:n,reason:o}){let s=n.map(t.areaName),[r="",a=""]=s,c={first:r,second:a,rooms:Ge(s),here:t.areaName(e)};return se(`ask.${(o==="disputed"||o==="relocated")&&(a?"moved":"doubted")||o}`,c)??{brief:i("device.suggested",{there:c.rooms}),full:""}}function U(t,e){let n=t.areaName(e.area),o=e.evidence.map(p=>`evidence.${p}`).filter(E),s=Ee(...o.map(p=>i(p))),r=ce(Math.min(un,Math.floor((e.confidence??0)*100)/100)),a=p=>e.confidence?`${p} · ${i("device.sure",{confidence:r})}`:p,c=e.owner==="cleared"&&i("device.cleared.text");switch(t.standing(e)){case"ignored":return{brief:i("device.ignored"),full:i("device.ignored.text")};case"asked":return fn(t,e);case"suggested":{let p=t.areaName(e.suggested),[h,g]=[i("device.suggested",{there:p}),i("device.suggested.text",{there:p})],m=se(`suggest.${e.reason}`);return m?{brief:`${h} · ${m.brief}`,full:Ee(g,m.full,c)}:{brief:a(h),full:Ee(g,s,c)}}case"placed":return e.name_step?{brief:n,full:i("device.group_named.text")}:e.room===e.area?{brief:a(n),full:Ee(i("device.placed.text"),s)}:{brief:n,full:i("device.placed_earlier.text")};case"chosen":return{brief:n,full:i(e.name_step?"device.group_named.text":"device.chosen.text")};default:{let{brief:p,full:h}=gn(t,e);return c&&R(e)?{brief:i("device.cleared"),full:c}:{brief:p,full:h}}}}var vn=6,St=(t,e)=>()=>t.sheets.open({kind:"device",id:e.id});function $n(t,e){return l`<button
    type="button"
    class="chip"
    title="${e.name}: ${U(t.model,e).brief}"
    data-owner=${e.owner}
    aria-haspopup="dialog"
    @click=${St(t,e)}
  >
    ${x(t.model.deviceIcon(e))}<span>${e.name}</span>
  </button>`}var A=(t,e)=>l`${k(e,n=>n.id,n=>$n(t,n))}`;function At(t,e,n){let o=new Set(t.screen.selected);for(let{id:s}of e)o[n?"add":"delete"](s);t.change({selected:o})}function xn(t,e,n){let o=l`<span class="lines">
    <span>${e.name}</span><span class="quiet">${U(t.model,e).brief}</span>
  </span>`,{selected:s}=t.screen;return s?l`<li class="row">${O(o,s.has(e.id),r=>At(t,[e],r))}</li>`:l`<li class="row">
    <button type="button" class="subject" aria-haspopup="dialog" @click=${St(t,e)}>
      <span class="badge">${x(t.model.deviceIcon(e))}</span>${o}
    </button>
    ${ke(t,e).filter(r=>n&&r.inRow).map(r=>S(r.icon,`${r.label}: ${e.name}`,r.run))}
  </li>`}function re(t,e,n,o){if(n.length<=o+1)return[n,d];let s=t.screen.toggled.has(`all ${e}`),r=s?i("common.show_fewer"):i("common.show_all",{count:n.length});return[s?n:n.slice(0,o),u("plain",r,()=>t.toggle(`all ${e}`),{expanded:s})]}function M(t,e,n,{few:o=vn,buttons:s=!0,action:r}={}){let[a,c]=re(t,e,n,o),{selected:p}=t.screen,h=p&&n.every(m=>p.has(m.id)),g=()=>u("plain",h?i("select.none"):i("select.all",{count:n.length}),()=>At(t,n,!h));return l`
    <ul>
      ${k(a,m=>m.id,m=>xn(t,m,s))}
    </ul>
    <div class="below-rows">${c}${p?g():r}</div>
  `}function L(t,e,{ticked:n=[],tick:o=i("picker.chosen"),likely:s=[]}={}){let r=z(t.hass),a=at(),c=a.filter(m=>!r.some(v=>j(v,{name:m})===0)),p=m=>t.attempt(async()=>e(await t.commands.ensureArea(m))),h=({area_id:m,name:v,icon:f})=>{let w=n.includes(m),b=w?"mdi:check":f;return l`<button
      type="button"
      class="choice"
      ?data-ticked=${w}
      ?data-likely=${s.includes(m)}
      @click=${()=>t.attempt(()=>e(m))}
    >
      ${b?x(b):d}<span>${v}</span>
      ${w?l`<span class="unseen">(${o})</span>`:d}
      ${!w&&s.includes(m)?l`<small>${i("picker.likely")}</small>`:d}
    </button>`},g=m=>l`<button
      type="button"
      class="choice new"
      aria-label=${i("picker.create",{name:m})}
      @click=${()=>p(m)}
    >
      ${x("mdi:plus")}${m}
    </button>`;return l`<div class="picker" role="group" aria-label=${i("picker.rooms")}>
    <div class="chips">
      ${k(r,m=>m.area_id,h)}
      ${k(r.length<a.length?c:[],m=>m,g)}
    </div>
    ${me({label:i("picker.name"),placeholder:i("picker.another"),verb:i("picker.add")},p)}
  </div>`}var Rt=t=>t.model.devicesOf([...t.screen.selected??[]]),Me=t=>t.screen.selected||t.tour.step?d:u("plain",i("select.start"),()=>t.change({selected:new Set}));function Dt(t){if(!t.screen.selected)return d;let e=Rt(t),n=(...h)=>e.filter(g=>h.includes(t.model.standing(g))),[o,s]=[n("suggested","placed"),n("placed")],r=e.length>0&&e.every(h=>h.ignored),a=()=>t.change({selected:void 0}),c=async()=>{await xe(t,e,!r)&&a()},p=!e.length;return l`<section class="card selection" aria-label=${i("select.start")}>
    <div class="heading">
      <strong role="status">${i("select.count",{count:e.length})}</strong>
      ${S("mdi:close",i("select.end"),a)}
    </div>
    <div class="actions">
      ${u("plain",i(r?"choice.unignore":"choice.ignore"),c,{disabled:p})}
      ${s.length?u("plain",i("choice.undo"),()=>be(t,s)):d}
      ${o.length?u("tonal",i("choice.accept"),()=>we(t,o)):d}
      ${u("filled",i("group.pick"),()=>t.sheets.open({kind:"selection"}),{disabled:p})}
    </div>
  </section>`}function Et(t){let e=Rt(t);if(e.length)return{title:i("group.question",{count:e.length}),icon:"mdi:checkbox-multiple-marked-outline",subtitle:i("common.devices",{count:e.length}),body:L(t,n=>P(t,e,n))}}var wn=[{name:"flashable",openAtFirst:!0},{name:"placed",openAtFirst:!0},{name:"waiting",openAtFirst:!0},{name:"unheard",openAtFirst:!0},{name:"manual",openAtFirst:!0},{name:"chosen",openAtFirst:!1},{name:"portable",openAtFirst:!1},{name:"ignored",openAtFirst:!1}],bn=25;function yn(t,{name:e,openAtFirst:n},o){if(!o)return d;let s=n!==t.screen.toggled.has(e),r=i(`list.${e}`),a=e==="placed"&&o.length>1?[ye(t,o),B(t,o)]:d;return l`<section class="fold" aria-label=${r}>
    <h3>
      <button type="button" class="subject" aria-expanded=${s} @click=${()=>t.toggle(e)}>
        <span class="lines">${r}</span>
        <span class="quiet">${o.length}</span>
        ${x(s?"mdi:chevron-up":"mdi:chevron-down")}
      </button>
    </h3>
    ${s?M(t,e,o,{action:a}):d}
  </section>`}var Pt=t=>t.normalize("NFD").replace(/\p{M}/gu,"").toLowerCase();function kn(t){let{model:e}=t,n=Pt(t.screen.search).split(/\s+/),o=e.devices.filter(s=>{let r=Pt(`${s.name} ${s.area?e.areaName(s.area):""} ${s.mac??""}`);return n.every(a=>r.includes(a))});return o.length?M(t,"found",o,{few:bn}):l`<p class="quiet padded" role="status">${i("list.no_match")}</p>`}function Mt(t){let e=Map.groupBy(t.model.devices,o=>t.model.standing(o)),n=o=>t.change({search:o.target.value});return l`<section class="lists" aria-labelledby="devices">
    <div class="heading">
      <h2 id="devices">${i("list.title")}</h2>
      ${Me(t)}
    </div>
    <div class="card">
      <div class="search">
        ${x("mdi:magnify")}
        <input
          type="search"
          .value=${t.screen.search}
          placeholder=${i("list.search")}
          aria-label=${i("list.search")}
          @input=${n}
        />
      </div>
      ${t.screen.search.trim()?kn(t):wn.map(o=>yn(t,o,e.get(o.name)))}
    </div>
  </section>`}function _n({works:t,missing:e,lights:n,unexposed:o}){return e.includes("light")?i(e.includes("satellite")?"ready.no_both":"ready.no_light"):e.includes("satellite")?i("ready.no_satellite"):t&&!o.length?i("ready.works",{count:n}):i("ready.unexposed",{count:o.length})}function Le(t){if(!t)return d;let e=t.works&&!t.unexposed.length;return l`<p class="readiness" ?data-works=${e}>
    ${x(e?"mdi:check-circle":"mdi:circle-off-outline")}<span>${_n(t)}</span>
  </p>`}var Ze=5;function Cn(t,e,n,o){let{home:s,areaName:r}=t.model,a=e.area_id,c=s.movement[a],p=s.adjoining.filter(f=>f.includes(a)).flat().filter(f=>f!==a&&f in t.hass.areas),h=n.length>Ze+1,g=!h||t.screen.toggled.has(`room ${a}`),m=i("common.devices",{count:n.length});c!==void 0&&(m=i(c===null?"movement.no_signal":c?"movement.on":"movement.off"));let v=Object.entries(o).filter(([,f])=>f&&p.includes(f.area_id));return l`<section class="room" ?data-moving=${c} aria-label=${e.name}>
    <h3>
      <button type="button" aria-haspopup="dialog" @click=${()=>t.sheets.open({kind:"room",id:a})}>
        <span class="badge">${x(c?"mdi:walk":de(e))}</span>
        <span class="lines"><span>${e.name}</span><span class="quiet">${m}</span></span
        >${x("mdi:chevron-right")}
      </button>
    </h3>
    ${Le(s.readiness[a])}
    <div class="chips">
      ${A(t,g?n:n.slice(0,Ze))}
      ${h?l`<button type="button" class="chip more" aria-expanded=${g} @click=${()=>t.toggle(`room ${a}`)}>
              ${g?i("common.show_fewer"):i("common.more",{count:n.length-Ze})}
            </button>`:d}
    </div>
    ${p.length?l`<p class="quiet next-to">${i("picture.next_to",{rooms:_(p.map(r))})}</p>`:d}
    ${v.map(([f])=>l`<i class="door" data-side=${f}></i>`)}
  </section>`}function Lt(t){let e=Map.groupBy(t.model.devices,r=>r.area),n=lt(t.hass,z(t.hass));if(!n.length)return l`<section class="picture empty" aria-label=${i("picture.title")}>
      ${x("mdi:floor-plan")}
      <p>${i("picture.empty")}</p>
    </section>`;let o=Math.min(t.screen.columns,Math.max(2,...n.map(([,r])=>r.length))),s=r=>k(r,a=>a.area_id,(a,c)=>Cn(t,a,e.get(a.area_id)??[],{after:(c+1)%o?r[c+1]:void 0,below:r[c+o]}));return l`<section class="picture" aria-labelledby="picture">
    <h2 id="picture">${i("picture.title")}</h2>
    ${n.map(([r,a])=>l`
        ${n.length>1?l`<p class="floor">${r?.name??i("common.other_areas")}</p>`:d}
        <div class="plan" style="--columns: ${o}">${s(a)}</div>
      `)}
    <p class="legend" aria-hidden="true">
      <span><i class="swatch" data-owner="us"></i>${i("list.placed")}</span>
      <span><i class="swatch"></i>${i("picture.chosen")}</span>
    </p>
  </section>`}var Ot=6,Sn=2,An=4,qt=(t,e,n)=>t.decide("name_group",{group:e.id,area_id:n},i("done.named",{room:t.model.areaName(n)}));function Nt(t,e){let n=t.model.devicesOf(e.devices).find(o=>o.light&&!o.never_flash);return n&&u("plain",i("group.blink"),K(t,n).run,{icon:"mdi:lightbulb-on-outline"})}function Tt(t,e){let n=t.model.devicesOf(e.devices);return{title:i("group.question",{count:n.length}),icon:"mdi:help",subtitle:i("common.devices",{count:n.length}),body:l`
      <p>${_(n.map(o=>o.name))}</p>
      <div class="actions start">${Nt(t,e)}</div>
      ${L(t,o=>qt(t,e,o),{likely:[e.guess]})}
    `}}function Rn(t,e){let n=t.model.devicesOf(e.devices).filter(a=>t.model.standing(a)==="grouped");if(!n.length)return d;let{guess:o}=e,s=e.devices.length-Math.min(n.length,Ot),r=()=>t.sheets.open({kind:"group",id:e.id});return l`<div class="card question">
    <h3>${i("group.question",{count:e.devices.length})}</h3>
    <div class="chips">
      ${A(t,n.slice(0,Ot))}
      ${s?l`<span class="quiet">${i("common.more",{count:s})}</span>`:d}
    </div>
    <div class="actions">
      ${Nt(t,e)}
      ${o?[u("plain",i("picker.another"),r),u("tonal",t.model.areaName(o),()=>t.attempt(()=>qt(t,e,o)))]:u("tonal",i("group.pick"),r)}
    </div>
  </div>`}function Dn(t,e){let n=i("ask.title",{name:e.name}),{icon:o,label:s,run:r}=K(t,e),a=c=>u("tonal",t.model.areaName(c),()=>t.attempt(()=>P(t,[e],c)));return l`<div class="card question" role="group" aria-label=${n}>
    <div class="heading">
      <h3>${n}</h3>
      ${e.can_flash?S(o,s,r):d}
    </div>
    <p class="quiet">${U(t.model,e).full}</p>
    <div class="actions">
      ${u("plain",i("picker.another"),()=>t.sheets.open({kind:"device",id:e.id}))}
      ${e.options.map(a)}
    </div>
  </div>`}function En(t,e){if(!e.length)return d;let n=e.filter(s=>s.owner==="cleared"&&R(s)),o=[n.length>1?u("plain",i("choice.release"),()=>Qe(t,n)):d,e.length>1?B(t,e):d];return l`<section class="card" aria-labelledby="suggestions">
    <div class="heading padded">
      <h3 id="suggestions">${i("suggestions.title")}</h3>
      ${e.length>1?Me(t):d}
    </div>
    ${M(t,"suggested",e,{few:An,action:o})}
  </section>`}function Oe(t){let{model:e}=t;if(!e.withStanding("asked","suggested","grouped").length)return d;let[n,o]=re(t,"asked",e.withStanding("asked"),Sn);return l`<section class="stack questions" aria-labelledby="questions">
    <h2 id="questions">${i("questions.title")}</h2>
    ${En(t,e.withStanding("suggested"))}
    ${k(e.home.groups,s=>s.id,s=>Rn(t,s))}
    ${k(n,s=>s.id,s=>Dn(t,s))}
    ${o}
  </section>`}function Pn({model:t}){return t.withStanding("flashable").length?i("summary.flash"):t.withStanding("waiting").some(e=>e.owner!=="cleared")?i(t.home.automatic?"summary.automatic":"summary.suggest"):i(t.withStanding("asked","suggested","grouped").length?"summary.answer":"summary.manual")}function Mn(t){let e=t.model.home.last_step,n=`step.${e?.kind??""}`;return!e||!E(n)?d:l`<div class="last-step">
    <span class="quiet">${i(n,{count:e.count})}</span>
    ${u("plain",i("choice.take_back"),()=>ne(t,e.id),{icon:"mdi:undo"})}
  </div>`}function Ln(t){let{counts:e,readiness:n,receiving:o}=t.model.home,{total:s,with_area:r}=e,a=s-r,c=Math.min(r,t.model.withStanding("placed").length),p=Object.values(n),h=p.filter(b=>b.works).length,[g,m]=[i("summary.some",{count:r,total:s}),Pn(t)];s?a?r||(g=i("summary.none",{count:a})):[g,m]=[i("summary.all"),i("summary.all.text")]:[g,m]=[i("summary.empty"),i("summary.empty.text")];let v=b=>`width: ${100*b/s}%`,f=s>0&&(o||t.model.devices.some(b=>b.can_flash)),w={icon:"mdi:walk",disabled:t.tour.taken};return l`<section class="card summary" aria-labelledby="summary">
    <div class="lines">
      <h2 id="summary">${g}</h2>
      ${r&&a?l`<div class="meter">
              <i style=${v(c)}></i><i class="chosen" style=${v(r-c)}></i>
            </div>`:d}
      ${p.length?l`<p class="goal">
              ${x("mdi:microphone-message")}${i("summary.goal",{working:h,count:p.length})}
            </p>`:d}
      <p class="quiet">${m}</p>
    </div>
    ${f?u(a?"filled":"tonal",i("walk.start"),()=>t.tour.start(),w):d}
    ${Mn(t)}
  </section>`}function It(t){return l`<div class="stack">
    ${_t(t)} ${Ln(t)}
    ${t.model.devices.length?l`<div class="columns">${Oe(t)}${Lt(t)}${Mt(t)}</div>`:d}
    ${Dt(t)}
  </div>`}var On={},Y=I(class extends F{constructor(){super(...arguments),this.ot=On}render(t,e){return e()}update(t,[e,n]){if(Array.isArray(e)){if(Array.isArray(this.ot)&&this.ot.length===e.length&&e.every((o,s)=>o===this.ot[s]))return q}else if(this.ot===e)return q;return this.ot=Array.isArray(e)?Array.from(e):e,this.render(e,n)}});var ae=(t,e)=>{let n=t._$AN;if(n===void 0)return!1;for(let o of n)o._$AO?.(e,!1),ae(o,e);return!0},qe=t=>{let e,n;do{if((e=t._$AM)===void 0)break;n=e._$AN,n.delete(t),t=e}while(n?.size===0)},Ht=t=>{for(let e;e=t._$AM;t=e){let n=e._$AN;if(n===void 0)e._$AN=n=new Set;else if(n.has(t))break;n.add(t),Tn(e)}};function qn(t){this._$AN!==void 0?(qe(this),this._$AM=t,Ht(this)):this._$AM=t}function Nn(t,e=!1,n=0){let o=this._$AH,s=this._$AN;if(s!==void 0&&s.size!==0)if(e)if(Array.isArray(o))for(let r=n;r<o.length;r++)ae(o[r],!1),qe(o[r]);else o!=null&&(ae(o,!1),qe(o));else ae(this,t)}var Tn=t=>{t.type==ue.CHILD&&(t._$AP??=Nn,t._$AQ??=qn)},Ne=class extends F{constructor(){super(...arguments),this._$AN=void 0}_$AT(e,n,o){super._$AT(e,n,o),Ht(this),this.isConnected=e._$AU}_$AO(e,n=!0){e!==this.isConnected&&(this.isConnected=e,e?this.reconnected?.():this.disconnected?.()),n&&(ae(this,e),qe(this))}setValue(e){if(ft(this._$Ct))this._$Ct._$AI(e,this);else{let n=[...this._$Ct._$AH];n[this._$Ci]=e,this._$Ct._$AI(n,this,0)}}disconnected(){}reconnected(){}};var Te=class{constructor(e){this.G=e}disconnect(){this.G=void 0}reconnect(e){this.G=e}deref(){return this.G}},Ie=class{constructor(){this.Y=void 0,this.Z=void 0}get(){return this.Y}pause(){this.Y??=new Promise(e=>this.Z=e)}resume(){this.Z?.(),this.Y=this.Z=void 0}};var Bt=t=>!gt(t)&&typeof t.then=="function",Ut=1073741823,et=class extends Ne{constructor(){super(...arguments),this._$Cwt=Ut,this._$Cbt=[],this._$CK=new Te(this),this._$CX=new Ie}render(...e){return e.find(n=>!Bt(n))??q}update(e,n){let o=this._$Cbt,s=o.length;this._$Cbt=n;let r=this._$CK,a=this._$CX;this.isConnected||this.disconnected();for(let c=0;c<n.length&&!(c>this._$Cwt);c++){let p=n[c];if(!Bt(p))return this._$Cwt=c,p;c<s&&p===o[c]||(this._$Cwt=Ut,s=0,Promise.resolve(p).then(async h=>{for(;a.get();)await a.get();let g=r.deref();if(g!==void 0){let m=g._$Cbt.indexOf(p);m>-1&&m<g._$Cwt&&(g._$Cwt=m,g.setValue(h))}}))}return q}disconnected(){this._$CK.disconnect(),this._$CX.pause()}reconnected(){this._$CK.reconnect(this),this._$CX.resume()}},Q=I(et);var In=8;function jt(t,e){return E(t)?i(t):e}function Hn(t,e){let n=async()=>{let o=await t.hass.loadBackendTranslation("issues",C);return e.problems.map(({key:s,placeholders:r})=>y("warning",o(`component.${C}.issues.${s}.title`,r)||s,d,Xe()))};return Y([JSON.stringify(e.problems),N()],()=>Q(n()))}function Bn(t,{switch:e,name:n,state:o}){if(!e)return d;let s=o!=="off",r={type:"call_service",domain:"switch",service:s?"turn_off":"turn_on",target:{entity_id:e}};return l`<button
    type="button"
    class="switch"
    role="switch"
    aria-checked=${s}
    aria-label=${i("receivers.use",{name:n})}
    @click=${()=>t.attempt(()=>t.hass.callWS(r))}
  ></button>`}function Un(t){let{hears:e,frames:n,restart_reason:o,device_id:s}=t;return l`<details>
    <summary>${i("receivers.hears",{count:e.length})}</summary>
    <ul class="heard">
      ${e.map(({name:r,level:a,frames_per_second:c})=>l`<li>
            <span class="name">${r}</span>
            <span class="quiet"
              >${a===null?"":`${Math.round(a)} dBm · `}${i("receivers.rate",{rate:c})}</span
            >
          </li>`)}
    </ul>
    ${n?l`<p class="quiet">${i("receivers.frames",n)}</p>`:d}
    ${o?l`<p class="quiet">${i("receivers.restart",{reason:jt(`restart.${o}`,o)})}</p>`:d}
    ${s?l`<a class="plain" href="/config/devices/device/${s}">${i("device.page")}</a>`:d}
  </details>`}function jn(t,e){let{id:n,name:o,state:s,channel:r,width:a}=e,c=s==="listening"||s==="own_link",p=[jt(`receiver.${s}`,s),e.collector!==o&&e.collector,r&&i("receivers.channel",{channel:r}),a&&`${a} MHz`,c&&i("receivers.rate",{rate:Math.round(e.frames_per_second)})];return l`<section class="card receiver" role="group" aria-label=${o} ?data-listening=${c}>
    <div class="heading">
      <span class="badge">${x(c?"mdi:access-point":"mdi:access-point-off")}</span>
      <div class="lines">
        <h2>${o}</h2>
        <span class="quiet">${p.filter(Boolean).join(" · ")}</span>
      </div>
      ${Bn(t,e)}
    </div>
    ${Hn(t,e)}
    ${c?[Ae(t.live.disturbance,n,i("receivers.trace",{name:o})),Un(e)]:d}
  </section>`}function zn(t,e){return[...Map.groupBy(e,o=>Pe(o).brief)].map(([o,s])=>{let r=new Set(s.map(p=>Pe(p).full)),[a,c]=re(t,o,t.model.devicesOf(s.map(p=>p.device_id)),In);return l`<section class="card question" aria-label=${o}>
      <h3>${o}</h3>
      ${[...r].map(p=>l`<p class="quiet">${p}</p>`)}
      <div class="chips">${A(t,a)}${c}</div>
    </section>`})}function zt(t){let{reception:e}=t.live;if(!e)return W();let{receivers:n,unheard:o}=e;return n.length?l`<div class="stack">
    <p class="quiet">${i("receivers.wave")}</p>
    <div class="cards">
      ${k(n,s=>s.id,s=>jn(t,s))}
    </div>
    ${o.length?l`<h2 class="section">${i("list.unheard")}</h2>
            <div class="cards">${zn(t,o)}</div>`:d}
  </div>`:l`<section class="card step narrow">
      ${x("mdi:access-point-plus")}
      <h2>${i("receivers.none")}</h2>
      <p>${i("receivers.none.text")}</p>
      <p>${i("receivers.none.how")}</p>
      ${De()}
    </section>`}function Wt({model:t,tour:e,sheets:n}){let o=()=>t.walk?n.open({kind:"finish_walk"}):e.finish();return{title:i("walk.end"),icon:"mdi:walk",body:l`
      <p>
        ${i("walk.end.text",{rooms:_(e.rooms.map(t.areaName))})}
        ${t.lightCheck?i("walk.end.lights"):d}
      </p>
      <div class="actions">
        ${t.walk?u("plain",i("walk.end.forget"),e.end):d}
        ${u("filled",i("walk.end.keep"),o)}
      </div>
    `}}function Ft({hass:t,model:e,tour:n}){let o=new Set([...n.rooms,...e.home.walked_rooms.map(r=>r.area)]),s=z(t).filter(r=>!o.has(r.area_id));return{title:i("finish.title"),icon:"mdi:home-search-outline",body:l`
      ${s.length?l`<p>${i("finish.not_walked",{rooms:_(s.map(r=>r.name))})}</p>`:d}
      <p class="quiet">${i("finish.text")}</p>
      <div class="actions even">
        ${u("tonal",i("finish.no"),()=>n.finish(!1))}
        ${u("tonal",i("finish.yes"),()=>n.finish(!0))}
      </div>
    `}}function Gt(t,{area_id:e,name:n}){let{tour:o}=t,s=o.area===e,r=c=>()=>t.attempt(c),a=!o.area&&!o.taken&&(t.model.home.receiving||!!o.step);return{title:s?i("walk.wrong_room"):i("mend.title",{room:n}),icon:"mdi:pencil-outline",body:l`
      <h3>${i(s?"common.which_room":"mend.rename")}</h3>
      ${L(t,c=>o.mend(e,c),{ticked:[e]})}
      ${s?d:l`<div class="actions">
              ${u("plain",i("mend.drop"),r(()=>o.mend(e)),{icon:"mdi:delete-outline"})}
              ${u("tonal",i("mend.redo"),r(()=>o.enter(e,{redo:!0})),{icon:"mdi:walk",disabled:!a})}
            </div>`}
    `}}function Vt(t){let e=n=>O(n.name,n.never_flash,o=>t.attempt(()=>t.commands.act("exclude_light",{device_id:n.id,excluded:o})));return{title:i("lights.leave_out"),icon:"mdi:lightbulb-off-outline",body:l`
      <p class="quiet">${i("lights.leave_out.text")}</p>
      <div>${t.model.devices.filter(n=>n.can_flash&&!n.ignored).map(e)}</div>
    `}}var tt=20;function Wn({name:t,activity:e},n){let o=e.map((s,r)=>s===null?"":`M${r+.5} ${tt}v-${Math.max(1,s*tt).toFixed(1)}`);return l`
    <span ?data-own=${n===0}>${t??l`<i>${i("plot.other_rooms")}</i>`}</span>
    <svg
      viewBox="0 0 ${e.length} ${tt}"
      preserveAspectRatio="none"
      ?data-own=${n===0}
      aria-hidden="true"
    >
      <path d=${o.join("")} />
    </svg>
  `}function Kt(t){return t.length?l`<figure class="plot">
    <div>${t.map(Wn)}</div>
    <figcaption class="quiet">${i(t.length>1?"plot.together":"plot.alone")}</figcaption>
  </figure>`:d}function Fn(t,{id:e}){let n=({series:o,rate:s})=>l`${Kt(o)}${s?l`<p class="quiet">${i("device.rate",{rate:s})}</p>`:d}`;return Y([e,t.model.home.grouped_at],()=>Q(t.commands.send("device",{device_id:e}).then(n,()=>d)))}var Gn=/^\d+(\.\d+){3}$/;function Vn(t,e){let n=a=>t.attempt(()=>t.commands.act("link",{device_id:e.id,...a})),o=`address.source.${e.link??""}`,s={label:i("address.field"),placeholder:"aa:bb:cc:dd:ee:ff",verb:i("address.link"),literal:!0},r=t.model.home.receiving&&!e.channel_of&&!e.ignored&&!R(e);return l`
    ${r?l`<details>
            <summary>${i("address.title")}</summary>
            <p class="quiet">${i("address.text")}</p>
            ${me(s,a=>n(Gn.test(a)?{ip:a}:{mac:a}))}
          </details>`:d}
    <div class="foot">
      <span class="quiet lines">${[e.mac,E(o)&&i(o)].filter(Boolean).join(" · ")}</span>
      ${e.link==="hand"?u("plain",i("address.unlink"),()=>n({})):d}
      <a class="plain" href="/config/devices/device/${e.id}">${i("device.page")}</a>
    </div>
  `}function Yt(t,e){let n=R(e)&&t.model.home.receiving&&!t.tour.step&&!t.tour.taken;if(e.ignored||e.portable||!(e.can_flash||n))return d;let o=()=>t.attempt(async()=>{(e.area||!e.can_flash)&&await t.commands.act("mark_moved",{device_id:e.id}),e.can_flash?await K(t,e).run():await t.tour.start(e.id)}),s=i(e.area?"choice.moved":"choice.place");return u(e.area||e.suggested?"plain":"filled",s,o,{icon:"mdi:map-marker-outline"})}function Qt(t,e){let{brief:n,full:o}=U(t.model,e),s=Je(t.model,e)?.full,r=e.moved_at&&new Date(e.moved_at*1e3).toLocaleDateString(N()),a=[e.suggested,...e.options],c=K(t,e);return{title:e.name,icon:t.model.deviceIcon(e),subtitle:n,action:e.can_flash?S(c.icon,c.label,c.run):d,body:l`
      <p aria-live="polite">${o} ${r?i("device.moved_on",{date:r}):d}</p>
      ${s&&s!==o?l`<p class="quiet">${s}</p>`:d}
      <div class="actions start">
        ${e.area||e.suggested?d:Yt(t,e)}
        ${ke(t,e).map(({label:p,icon:h,run:g})=>u(h==="mdi:check"?"filled":"plain",p,g,{icon:h}))}
        ${e.area||e.suggested?Yt(t,e):d}
      </div>
      <h3>${i(e.area?"device.another_room":"device.which_room")}</h3>
      ${L(t,p=>P(t,[e],p),{ticked:[e.area],likely:a})}
      ${Fn(t,e)} ${Vn(t,e)}
    `}}var Kn={hold_seconds:30,sensitivity:50},Yn=[5,15,30,60,120,300,600,1800,3600];function Qn(t){let[e,n]=t%60?[t,"second"]:[t/60,"minute"];return e.toLocaleString(N(),{style:"unit",unit:n,unitDisplay:"long"})}function Xt(t,e){let{movement:n,movement_settings:o}=t.model.home,s=n[e];if(s===void 0)return d;let{hold_seconds:r,sensitivity:a}=o[e]??Kn,c=h=>g=>{let m=Number(g.target.value);return t.attempt(()=>t.commands.act("set_movement",{area_id:e,[h]:m}))},p=[...new Set([...Yn,r])].sort((h,g)=>h-g);return l`<section class="stack" aria-labelledby="movement">
    <div class="heading">
      <h3 id="movement">${i("movement.title")}</h3>
      <span class="quiet">${i(s===null?"movement.no_signal":s?"movement.on":"movement.off")}</span>
    </div>
    ${Ae(t.live.movement,e,i("movement.trace"),t.live.thresholds[e])}
    <p class="quiet">${i("movement.text")}</p>
    <label class="setting">
      <span>${i("movement.sensitivity")}</span>
      <input type="range" min="0" max="100" step="5" .value=${String(a)} @change=${c("sensitivity")} />
      <span class="quiet" aria-hidden="true">${ce(a/100)}</span>
    </label>
    <label class="setting">
      <span>${i("movement.hold")}</span>
      <select @change=${c("hold_seconds")}>
        ${p.map(h=>l`<option value=${h} .selected=${h===r}>${Qn(h)}</option>`)}
      </select>
    </label>
  </section>`}var Xn="/config/voice-assistants/expose";function Jn(t,e,n){let o=t.model.devices.filter(a=>a.satellite&&!a.area&&!a.ignored),s=n.unexposed.map(a=>t.hass.states[a]?.attributes.friendly_name??a),r=a=>u("tonal",a.name,()=>t.attempt(()=>P(t,[a],e)),{icon:"mdi:microphone"});return[n.missing.includes("satellite")?l`${y("info",i("ready.no_satellite"),i(o.length?"room.spare_satellite":"room.no_satellite"))}
        ${o.length?l`<div class="actions start">${o.map(r)}</div>`:d}`:d,n.missing.includes("light")?y("info",i("ready.no_light"),i("room.no_light")):d,s.length?y("warning",i("ready.unexposed",{count:s.length}),i("room.unexposed",{names:_(s)}),ie(Xn,i("room.expose"))):d]}function Zn(t,e){let n=t.model.withStanding("suggested").filter(s=>s.suggested===e),o=t.model.withStanding("placed").filter(s=>s.area===e);return[n.length?l`<h3>${i("suggestions.title")}</h3>
          <div class="chips">${A(t,n)}</div>
          <div class="actions">${B(t,n)}</div>`:d,o.length?l`<h3>${i("list.placed")}</h3>
          <div class="chips">${A(t,o)}</div>
          <div class="actions">${ye(t,o)}${B(t,o)}</div>`:d]}function eo(t,e){let n=t.model.home.walked_rooms.findLast(s=>s.area===e);if(!n)return d;let o=new Date(n.start*1e3).toLocaleDateString(N(),{dateStyle:"medium"});return l`<div class="foot">
    <span class="lines">${i("room.walked",{date:o})}</span>
    ${u("plain",i("mend.open"),()=>t.sheets.open({kind:"mend_room",id:e}))}
  </div>`}function Jt(t,e){let n=e.area_id,o=t.model.home.readiness[n];return{title:e.name,icon:de(e),subtitle:i("common.devices",{count:t.model.devices.filter(s=>s.area===n).length}),body:l`
      <p>${o?.works?i("room.works",{count:o.lights}):i("room.does_not_work")}</p>
      ${o&&Jn(t,n,o)} ${Zn(t,n)} ${Xt(t,n)} ${eo(t,n)}
    `}}function to(t){let e=async()=>{let{url:n}=await t.commands.ask("export_recording"),{pathname:o,search:s}=new URL(n,location.origin);Object.assign(document.createElement("a"),{href:o+s,download:""}).click(),t.sheets.close()};return{title:i("recording.title"),icon:"mdi:download",body:l`
      <p>${i("recording.text")}</p>
      <p>${i("recording.privacy")}</p>
      ${t.model.home.recorded?l`<div class="actions">${u("filled",i("recording.download"),()=>t.attempt(e))}</div>`:l`<p class="quiet">${i("recording.empty")}</p>`}
    `}}function Zt(t){let{shown:e}=t.sheets,n=t.tour.step==="pick"||t.tour.step==="room";switch(e?.kind){case"device":{let o=t.model.device(e.id);return o&&Qt(t,o)}case"group":{let o=t.model.home.groups.find(({id:s})=>s===e.id);return o&&Tt(t,o)}case"room":case"mend_room":{let o=t.hass.areas[e.id];return o&&(e.kind==="room"?Jt:Gt)(t,o)}case"selection":return Et(t);case"end_walk":return n?Wt(t):void 0;case"finish_walk":return n?Ft(t):void 0;case"leave_out":return Vt(t);case"recording":return to(t);case void 0:return}}var nt=()=>history.state?.csiRoomsSheet,He=class{constructor(e){this.host=e;this.#t=!1;this.#n=!1;this.close=()=>{this.shown&&nt()&&!this.#n&&(this.#n=!0,history.back()),this.#o(void 0)};this.#a=()=>{let e=this.#n&&this.shown;this.#n=!1,e?this.open(e):this.#o(nt())};e.addController(this)}#e;#t;#n;hostConnected(){window.addEventListener("popstate",this.#a)}hostDisconnected(){window.removeEventListener("popstate",this.#a),this.shown=void 0,this.#i?.close()}hostUpdated(){let e=this.#i;this.#t?e?.open||e?.showModal():(this.shown&&this.close(),e?.close())}open(e){this.#o(e),this.#n||history[nt()?"replaceState":"pushState"]({csiRoomsSheet:e},"")}showError(e){this.#e=e,this.host.requestUpdate()}render(e){return this.#t=!!e,l`<dialog aria-labelledby="sheet" @close=${()=>{this.#i?.open||this.close()}} @click=${s=>{s.target===s.currentTarget&&this.close()}}>
      ${e?V(this.shown,this.#r(e)):d}
    </dialog>`}#r(e){return l`
      <div class="head">
        <span class="badge">${x(e.icon)}</span>
        <div class="lines">
          <h2 id="sheet">${e.title}</h2>
          <span class="quiet">${e.subtitle}</span>
        </div>
        ${e.action}
        <button type="button" class="round" aria-label=${i("common.close")} autofocus @click=${this.close}>
          ${x("mdi:close")}
        </button>
      </div>
      ${this.#e?y("error",i("error.title"),this.#e):d}
      <div class="body">${e.body}</div>
    `}get#i(){return this.host.shadowRoot?.querySelector("dialog")}#o(e){this.shown=e,this.showError(void 0)}#a};var en="csi_rooms.walk";function no(){let t=JSON.parse(localStorage.getItem(en)??"{}");return{walker:crypto.getRandomValues(new Uint32Array(2)).join("-"),flash:!0,includePlaced:!1,mended:{},...t}}var Be=class{constructor(e){this.app=e;this.plan=no();this.#t=!1;this.resume=()=>this.app.attempt(async()=>{await this.#o(),this.show("pick")});this.tap=()=>{this.#s("tap_light").catch(()=>{})};this.end=()=>this.app.attempt(async()=>{let{walk:e,lightCheck:n}=this.app.model;await Promise.all([n&&this.#s("stop_light_check"),e&&this.#s("cancel_walk")]),this.replan({placing:void 0}),this.show("ended")});this.takeOver=()=>this.app.attempt(async()=>{await this.#s(this.app.model.walk?"start_walk":"stop_light_check",{take_over:!0}),this.replan({placing:void 0}),this.show("pick")});e.addController(this),this.replan({})}#e;#t;#n;hostUpdate(){let{walk:e,lightCheck:n}=this.app.model;(this.#e==="ended"&&!e&&!n||this.taken&&!this.#t)&&(this.#e=void 0),this.#t=this.taken}get taken(){let e=this.app.model.status==="running"&&this.app.model.home.walker;return!!(e&&e.id!==this.plan.walker)}get step(){let{status:e,walk:n,lightCheck:o}=this.app.model;if(!(e!=="running"||this.taken||this.#e==="ended"))return n?.phase==="finishing"?"finishing":this.radio??this.lights?"room":this.#e?n?.phase==="done"?"result":this.#e:n?.phase==="done"?"result":this.rooms.length?"pick":n?"prepare":o&&"pick"}get radio(){let{walk:e}=this.app.model;return e?.phase==="walking"?e:void 0}get lights(){let{lightCheck:e}=this.app.model;return e?.phase==="done"?void 0:e}get area(){return this.radio?.area??this.lights?.area}get rooms(){let{walk:e}=this.app.model,n=s=>e?.interrupted.includes(s)&&!e.walked.includes(s);return[...new Set([...this.#r.flatMap(s=>s?.area??[]),...e?.walked??[]])].filter(s=>s in this.app.hass.areas&&!n(s))}found(e){return[...new Set(this.#r.flatMap(n=>n?.area===e?n.found:[]))]}get flashable(){return this.app.model.devices.filter(e=>e.can_flash&&!e.ignored&&!e.portable&&(this.plan.includePlaced||e.owner!=="person"))}mayAnswer({id:e}){let n=`${this.area??""} ${e}`;return this.#n?.key!==n&&(this.#n={key:n,since:performance.now()}),performance.now()-this.#n.since>1e3}replan(e){this.plan={...this.plan,...e},localStorage.setItem(en,JSON.stringify(this.plan)),this.app.requestUpdate()}show(e){this.#e=e,this.app.sheets.close(),this.app.change({selected:void 0})}start(e){return this.app.attempt(async()=>{this.replan({placing:e}),await this.#o(),this.show("prepare")})}async enter(e,{redo:n=!1}={}){let{model:o}=this.app,s=!!this.step;s||this.replan({placing:void 0});let{placing:r,flash:a}=this.plan,c=o.walk?.phase==="ready"||n&&o.home.receiving;c&&await this.#s("walk_room",{area_id:e,seconds:r&&20,redo:n});let p=s&&a&&!r&&this.flashable.some(g=>!g.never_flash),h=n&&this.found(e).length>0;h&&await this.#i(e),(!c||p||h)&&await this.#a(e),this.show("pick")}async mend(e,n){let{commands:o,model:s,sheets:r}=this.app,a=this.area===e,c=s.home.walked_rooms.findLast(m=>m.area===e)?.id,p=this.radio?.area===e?this.radio.room_id:c,h=this.lights?.area===e,g=!this.step||a&&this.radio||s.walk?.walked.includes(e);e!==n&&(p&&g&&await o.act("edit_walk",{room_id:p,area_id:n}),h?n&&await this.#a(n):await this.#i(e,n)),r.close()}answer({id:e},n,o=!1){return this.app.attempt(()=>this.#s("answer_lights",{question_id:e,seen:n,missing:o}))}pointOut(e){return this.app.attempt(()=>this.#s("point_out_light",{device_id:e}))}finish(e){return this.app.attempt(async()=>{let{walk:n}=this.app.model;this.lights&&await this.#s("stop_light_check"),this.app.sheets.close(),n&&await this.#s("finish_walk",{complete:e}),this.show("result")})}get#r(){let{mended:e}=this.plan;return this.app.model.lightCheck?.rooms.map((n,o)=>o in e?e[o]??null:n)??[]}async#i(e,n){let o=this.#r.findLastIndex(m=>m?.area===e),s=this.#r[o];if(!s)return;let{commands:r,model:a}=this.app,c=s.found.filter(m=>a.device(m)?.area===e);s.step_id&&await r.act("take_back",{step_id:s.step_id}).catch(()=>{});let p={device_id:c,area_id:n},h=n&&c.length?await r.ask("set_area",p):void 0,g=n?{found:c,area:n,step_id:h?.step_id??null}:null;this.replan({mended:{...this.plan.mended,[o]:g}})}async#o(){this.app.model.home.receiving&&await this.#s("start_walk").catch(e=>{if(e.translation_key!=="walk_needs_auto")throw e})}#a(e){return this.app.model.lightCheck||this.replan({mended:{}}),this.#s("check_lights",{area_id:e,include_placed:this.plan.includePlaced})}#s(e,n={}){return this.app.commands.act(e,{...n,walker:this.plan.walker})}};var D=(t,e,{prompt:n=!0}={})=>l`<section class="card step">
    <h2 id="step" tabindex="-1" data-prompt=${n?t:d}>${t}</h2>
    ${e}
  </section>`;function X(t){let e=()=>t.sheets.open({kind:"end_walk"});return u("plain",i("walk.cancel"),t.tour.rooms.length?e:t.tour.end)}function Ue(t,e,n){let o=t.model.areaName(e),s=()=>t.sheets.open({kind:"mend_room",id:e});return l`<section class="outcome" aria-label=${o}>
    <div class="heading">
      <h3>${o}</h3>
      ${S("mdi:pencil-outline",i("mend.title",{room:o}),s)}
    </div>
    ${n}
  </section>`}function je(t,e,n,o){let s=Math.round(t*100);return l`<div
    class="ring"
    role="progressbar"
    aria-label=${e}
    aria-valuenow=${s}
    aria-valuetext="${n} ${o}"
  >
    <svg viewBox="0 0 100 100" aria-hidden="true">
      <circle cx="50" cy="50" r="45" />
      <circle class="done" cx="50" cy="50" r="45" pathLength="100" style="stroke-dashoffset: ${100-s}" />
    </svg>
    <strong>${n}</strong>
    <span class="quiet">${o}</span>
  </div>`}function oo(t,e){let{model:n}=t,o=n.lightCheck,s=(r,a=[])=>{let c=_(n.devicesOf(a).map(p=>p.name));return c&&o?.area===e?l`<p class="quiet">${i(r,{names:c})}</p>`:d};return l`
    <div class="chips">${A(t,n.devicesOf(t.tour.found(e)))}</div>
    ${s("lights.not_here",o?.not_here)} ${s("lights.unavailable",o?.unavailable)}
  `}function io({hass:t,model:e}){let n=e.lightCheck?.error;if(!n)return d;let o={translation_key:n.key,translation_placeholders:n.placeholders};return y("error",i("error.title"),l`${Y([n.key],()=>Q(he(t,o)))}`)}function tn(t){let{model:e,tour:n}=t,{rooms:o}=n,s=o.at(-1),r=e.device(n.plan.placing??""),a=e.walk?.interrupted.filter(g=>!o.includes(g)).map(e.areaName)??[],c=r?i(s?"place.next_room":"place.first_room",{name:r.name}):i(s?"walk.next_room":"walk.first_room"),p=()=>e.walk&&!r?t.sheets.open({kind:"finish_walk"}):n.finish(),h={ticked:o,tick:i("walk.walked"),likely:r?.candidates.slice(0,2)};return[D(s&&!a.length?i("walk.room_done",{room:e.areaName(s)}):i("common.which_room"),l`
        ${a.length?y("warning",i("walk.interrupted",{rooms:_(a)}),i("walk.interrupted.text")):d}
        ${io(t)}
        <p>${c}</p>
        ${L(t,g=>n.enter(g),h)}
        <div class="actions">
          ${X(t)} ${s?u("filled",i("walk.finish",{count:o.length}),p):d}
        </div>
      `),s?l`<div class="card outcomes">
          ${o.toReversed().map(g=>Ue(t,g,oo(t,g)))}
        </div>`:d]}function so(t){let{tour:e,model:n}=t;if(e.plan.placing||!n.devices.some(a=>a.can_flash))return d;let{includePlaced:o}=e.plan,s=e.plan.flash||!n.walk,r=e.flashable.filter(a=>a.never_flash).length;return l`<div class="options">
    ${n.walk?O(i("lights.use"),s,a=>e.replan({flash:a})):d}
    ${s?l`
            <p>${i("lights.warning")}</p>
            ${O(i("lights.include_placed"),o,a=>e.replan({includePlaced:a}))}
            ${u("plain",r?i("lights.left_out",{count:r}):i("lights.leave_out"),()=>t.sheets.open({kind:"leave_out"}))}
          `:d}
  </div>`}function nn(t){let{walk:e,devices:n}=t.model,{placing:o}=t.tour.plan,s=h=>o?h.id===o:!h.ignored&&h.mac&&!h.channel_of,r=e?n.filter(s):[],a=r.filter(h=>!e?.heard.includes(h.id)),c=r.length-a.length,p=l`
    ${je(c/(r.length||1),i("walk.heard"),c,i("walk.heard_of",{total:r.length}))}
    <p>${a.length?i("walk.switch_on"):d} ${i("walk.keep_still")}</p>
  `;return[D(i("walk.prepare"),l`
        ${e?p:l`${x("mdi:lightbulb-on-outline")}
                <p>${i("lights.how")}</p>`}
        ${so(t)}
        <div class="actions">
          ${X(t)} ${u("filled",i("common.continue"),()=>t.tour.show("pick"))}
        </div>
      `),a.length?l`<section class="card">
          <h3 class="padded">${i("walk.not_heard")}</h3>
          ${M(t,"missing",a,{buttons:!1})}
        </section>`:d]}function on(t){let{model:e,tour:n}=t,{rooms:o}=n,s=l`<div class="actions">
    ${u("plain",i("result.more"),n.resume)} ${u("filled",i("common.done"),n.end)}
  </div>`,r=e.device(n.plan.placing??"");if(r){let{name:v,area:f}=r,w=f?i("done.chosen",{name:v,count:1,room:e.areaName(f)}):i("ask.title",{name:v});return D(w,[M(t,"placing",[r]),s])}let a=Map.groupBy(e.withStanding("placed","chosen"),v=>v.area),c=o.reduce((v,f)=>v+(a.get(f)?.length??0),0),p=e.withStanding("flashable","waiting","unheard","manual"),h=e.walk?.again.map(e.areaName)??[],g=v=>{let f=a.get(v),w=f?A(t,f):l`<span class="quiet">${i("result.no_device")}</span>`;return Ue(t,v,l`${Le(e.home.readiness[v])}
        <div class="chips">${w}</div>`)},m={devices:i("common.devices",{count:c}),count:o.length};return[D(c?i("result.title",m):i("result.nothing"),l`
        <div>${o.map(g)}</div>
        ${h.length?l`<p>${i("result.again",{rooms:_(h)})}</p>`:d}
        ${e.walk&&o.length===1&&!c?l`<p>${i("result.two_rooms")}</p>`:d} ${s}
      `),Oe(t),p.length?l`<section class="card">
          <h3 class="padded">${i("result.left")}</h3>
          ${M(t,"left",p)}
        </section>`:d]}function ro({tour:t},{area:e,kind:n,done:o,total:s,taps:r}){let a=c=>{c.detail||t.tap()};return l`
    <p id="instruction">${i(`lights.scan.${n}`)}</p>
    <button
      type="button"
      class="tap"
      data-prompt="scanning ${e}"
      aria-describedby="step instruction"
      @pointerdown=${t.tap}
      @click=${a}
    >
      ${x(n==="light"?"mdi:lightbulb-on":"mdi:bell-ring")}${i(`lights.tap.${n}`)}
    </button>
    <div class="progress">
      ${pe(o/(s||1))}
      <span class="quiet">${i("lights.progress",{done:o,total:s})} · ${i("lights.taps",{count:r})}</span>
    </div>
  `}function ot(t,e,n,o){return l`${V(t,l`<div class="asking" role="group" aria-labelledby="question">
      <h3 id="question" tabindex="-1" data-prompt="question ${t}">${e}</h3>
      <p class="quiet">${n}</p>
      ${o}
    </div>`)}`}function ao(t,{kind:e},n){let{id:o,count:s,final:r}=n,{tour:a}=t,c=!a.mayAnswer(n),p=(v,f)=>l`<div class="answers">
      ${v.map((w,b)=>u("tonal",w,()=>f(b),{disabled:c}))}
    </div>`,h=[i("common.no"),i("common.yes")];if(!s){let v=f=>a.answer(n,0,!!f);return ot(String(o),i("lights.ask.missing"),i("lights.ask.missing.text"),p(h,v))}let g=t.screen.missingIn===o,m=Array.from({length:s+1},(v,f)=>String(f));return ot(String(o),i(`lights.ask.${e}`,{count:s}),i("lights.spill"),[r?[u("filled",i("lights.all",{count:s}),()=>a.answer(n,s),{disabled:c||g}),O(i("lights.missing"),g,v=>t.change({missingIn:v?o:void 0}))]:d,p(s===1?h:m,v=>a.answer(n,v,g))])}function lo({model:t,tour:e},{id:n,devices:o,absent:s,showing:r}){let a=c=>l`<button
      type="button"
      class="choice"
      ?data-showing=${c.id===r}
      @click=${()=>e.pointOut(c.id)}
    >
      ${x(c.id===r?"mdi:lightbulb-on":"mdi:lightbulb-outline")}<span>${c.name}</span>
    </button>`;return ot(`lineup ${n}`,i("lights.lineup",{count:s}),i("lights.lineup.text"),l`
      <div class="lineup">${k(t.devicesOf(o),c=>c.id,a)}</div>
      <span class="unseen" aria-live="assertive">${t.device(r??"")?.name}</span>
      ${u("plain",i("lights.lineup.all_here"),()=>e.pointOut())}
    `)}function sn(t,e){let{question:n,lineup:o}=e;return l`<div class="lights">
    ${n?ao(t,e,n):o?lo(t,o):ro(t,e)}
  </div>`}var co=6,po=.15;function mo({model:t},e){let n=r=>e.responses[r.id]??0,o=t.devices.filter(r=>n(r)>=po).sort((r,a)=>n(a)-n(r)).slice(0,co),s=r=>l`<li>${x(t.deviceIcon(r))}<span class="name">${r.name}</span>${pe(n(r))}</li>`;return l`<section class="card responders" aria-labelledby="responding">
    <h3 id="responding">${i("walk.responding")}</h3>
    ${o.length?l`<ul>
            ${o.map(s)}
          </ul>`:l`<p class="quiet">${i("walk.responding.none")}</p>`}
  </section>`}function rn(t){let{radio:e,lights:n,area:o=""}=t.tour,s=t.model.secondsLeft,r=i("walk.seconds_left",{count:s}),a=e?1-s/e.seconds:1,c=n?l`${sn(t,n)}
      ${e?l`<p class="timer">${x("mdi:walk")}${i("walk.keep_moving.short")} · ${s} ${r}</p>`:d}`:l`${je(a,i("walk.time"),s,r)}
        <p>${i("walk.keep_moving")}</p>`;return[D(i(e?"walk.around":"lights.title",{room:t.model.areaName(o)}),l`
        ${c}
        <div class="actions">
          ${X(t)}
          ${u("plain",i("walk.wrong_room"),()=>t.sheets.open({kind:"mend_room",id:o}))}
        </div>
      `,{prompt:!n}),e&&mo(t,e)]}var ho={prepare:nn,pick:tn,room:rn,finishing:()=>D(i("walk.finishing"),l`${W()}
        <p>${i("walk.finishing.text")}</p>`),result:on};function an(t,e){let n=e==="result"?[]:t.model.walk?.silent??[];return l`<div class="stack narrow">
    ${V(e,ho[e](t))}
    <div class="stack pinned">
      ${n.map(o=>y("error",i("walk.silent",{name:o}),i("walk.silent.text")))}
    </div>
  </div>`}var uo=250,go=8e3,fo=[480,760,1400,1700],vo=["areas","floors","entities","dockedSidebar","connected"],J=class extends ct{constructor(){super();this.narrow=!1;this.screen={search:"",toggled:new Set,columns:1};this.model=new $e(this);this.commands=new _e(this);this.sheets=new He(this);this.tour=new Be(this);this.live=new Re(this,()=>this.#o);this.#n=new pt;this.#r=new ResizeObserver(()=>{let n=1+fo.filter(o=>this.clientWidth>=o).length;n!==this.screen.columns&&this.change({columns:n})});new mt(this),new H(this,()=>({type:`${C}/subscribe`}),n=>this.model.take(n)),ht(this)}static{this.styles=[ut,xt,wt,bt,yt].map(st)}#e;#t;#n;#r;connectedCallback(){super.connectedCallback(),this.#r.observe(this)}disconnectedCallback(){super.disconnectedCallback(),this.#r.disconnect(),this.#n.set(!1)}change(n){this.screen={...this.screen,...n}}toggle(n){let o=new Set(this.screen.toggled);o.delete(n)||o.add(n),this.change({toggled:o})}async attempt(n,o){this.sheets.showError(void 0);try{await n()}catch(s){let r=await he(this.hass,s);return this.sheets.shown?this.sheets.showError(r):this.#i(r),!1}return o&&!this.sheets.shown&&this.#i(o),!0}async decide(n,o,s){let{step_id:r}=await this.commands.ask(n,o);this.sheets.close(),this.change({selected:void 0});let a=r&&{text:i("choice.undo"),action:()=>ne(this,r)};this.#i(s,a?{action:a,duration:go}:{})}hassChanged(n){return vo.some(o=>this.hass[o]!==n[o])}render(){let n=this.model.status==="running";return l`
      ${this.tour.step?Ke(this,i("walk.title")):Ke(this,"CSI Rooms",n?this.#s():d)}
      <main>${this.#a()}</main>
      ${this.sheets.render(n?Zt(this):void 0)}
    `}updated(n){super.updated(n),this.#n.set(this.isConnected&&this.tour.step==="room"&&!!this.tour.lights),clearTimeout(this.#t),this.tour.step==="room"&&this.isConnected&&(this.#t=window.setTimeout(()=>this.requestUpdate(),uo));let o=this.renderRoot.querySelector("[data-prompt]"),[s,r]=[this.#e,o?.dataset.prompt];this.#e=r,r!==s&&(s&&r&&Ve(this,"haptic","light"),this.scrollIntoView(),o?.focus({preventScroll:!0}))}#i(n,o={}){Ve(this,"hass-notification",{id:C,message:n,...o})}get#o(){return this.route?.path==="/receivers"&&!this.tour.step}#a(){let{status:n}=this.model;if(n==="connecting")return W();if(n==="stopped")return y("warning",i("stopped.title"),i("stopped.text"),De());if(this.tour.step)return an(this,this.tour.step);let o=(s,r,a)=>l`<a href=${s} aria-current=${a?"page":"false"}>${r}</a>`;return l`
      <nav class="tabs" aria-label="CSI Rooms">
        ${o(Ye,i("picker.rooms"),!this.#o)}
        ${o(fe,i("receivers.title"),this.#o)}
      </nav>
      ${this.#o?zt(this):It(this)}
    `}#s(){let n=()=>this.attempt(()=>this.commands.act("regroup"),i("tools.regrouped"));return l`
      <span aria-busy=${this.model.home.grouping}>${S("mdi:refresh",i("tools.regroup"),n)}</span>
      ${S("mdi:download",i("recording.title"),()=>this.sheets.open({kind:"recording"}))}
      <a class="round" href=${ve} title=${i("common.settings")} aria-label=${i("common.settings")}>
        ${x("mdi:cog")}
      </a>
    `}};le([Fe({type:Boolean})],J.prototype,"narrow",2),le([Fe({attribute:!1})],J.prototype,"route",2),le([rt()],J.prototype,"screen",2);dt("csi-rooms-panel",J);
/*! Bundled license information:

lit-html/directives/repeat.js:
lit-html/async-directive.js:
lit-html/directives/until.js:
  (**
   * @license
   * Copyright 2017 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directives/guard.js:
  (**
   * @license
   * Copyright 2018 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directives/private-async-helpers.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
