import{A as He,B as Oe,C as V,D as M,E as T,F as Ie,G as Le,H,I as _,J as Be,K as je,L as Y,M as We,N as Ue,O as X,P as Fe,Q as Z,a as he,b as a,c as k,d as u,e as Ae,f as Se,g as N,h as z,i as De,j as R,k as n,l as S,m as Ee,n as Me,o as q,p as $,q as y,r as D,s as E,t as Pe,u as K,v as fe,w as Ne,x as Re,y as qe,z as Te}from"../chunks/chunk-JA2CTW3N.js";import"../chunks/chunk-SU5MBJPV.js";import"../chunks/chunk-AVAYBE7F.js";import{b as ue}from"../chunks/chunk-HZWT6QKO.js";var J=class{constructor(e,o,s){this.host=e;this.request=o;this.take=s;e.addController(this)}#e;hostConnected(){this.host.requestUpdate()}hostDisconnected(){this.#e?.close()}hostUpdated(){let{connection:e}=this.host.hass,o=this.host.isConnected&&e.connected?this.request():void 0,s=JSON.stringify(o);if(s===this.#e?.key||(this.#e?.close(),!o))return;let i=()=>{e.removeEventListener("disconnected",i),this.#e===l&&(this.#e=void 0),this.host.requestUpdate()},r=p=>{this.#e===l&&(this.take(p),this.host.requestUpdate())},c=e.subscribeMessage(r,o,{resubscribe:!1}),d=()=>{i(),c.then(p=>p()).catch(()=>{})},l=this.#e={key:s,close:d};e.addEventListener("disconnected",i),c.catch(()=>setTimeout(i,2e3))}};var Ge=`main{max-width:1600px;margin:0 auto;padding:16px 16px 48px;container-type:inline-size}.overview,.walk,.questions,.picture,.lists{display:grid;align-content:start;gap:12px}.columns{display:grid;gap:24px;margin-top:12px}.columns h2{padding-inline-start:4px}@container (min-width: 980px){.columns{grid-template:auto 1fr / 1fr 380px;gap:0 24px}.columns .picture{grid-area:1 / 1 / 3}.columns .questions{grid-column:2;margin-bottom:24px}.columns .lists{grid-column:2}}.summary{display:flex;flex-wrap:wrap;align-items:center;gap:16px 32px;padding:20px}.summary .lines{flex:100 1 320px;gap:8px}.summary h2{font-size:22px;font-weight:400;line-height:1.25}.summary .quiet{font-size:14px}.summary button{flex-grow:1}.question{display:grid;gap:10px;padding:14px 16px 12px}.search{display:flex;align-items:center;padding-inline-start:24px;color:var(--secondary-text-color)}.search input{height:52px;padding-inline-start:20px;background:none;color:var(--primary-text-color);outline-offset:-4px}.fold{border-top:1px solid var(--divider-color)}.fold h3{display:flex}.subject{flex:1;gap:12px;min-height:52px;padding:6px 16px;border-radius:var(--radius);outline-offset:-2px}.row{display:flex;align-items:center;padding-inline-end:4px;content-visibility:auto;contain-intrinsic-block-size:auto 52px}.row .subject{padding-inline-end:4px}.row .round{color:var(--secondary-text-color)}.card>ul,.fold>ul{padding-bottom:6px}.below-rows{display:flex;flex-wrap:wrap;justify-content:space-between;margin:-6px 4px 4px}.picture{--wall: color-mix(in srgb, var(--primary-text-color) 24%, var(--surface))}.picture.empty{--mdc-icon-size: 64px;justify-items:center;padding:56px 16px;color:var(--secondary-text-color);text-align:center}.floor{margin:0 4px -4px;color:var(--secondary-text-color)}.plan{--gap: 14px;display:grid;grid-template-columns:repeat(var(--columns),1fr);gap:var(--gap)}.room{display:flex;position:relative;flex-direction:column;gap:10px;padding:12px;border:2px solid var(--wall);border-radius:16px;background:var(--surface);transition:border-color .4s,background-color .4s}.room header{display:flex;align-items:center;gap:10px}.room h3{line-height:1.25}.room .next-to{margin-top:auto;font-size:12px}.room .badge{position:relative}.room[data-moving]{border-color:var(--primary-color);background:color-mix(in srgb,var(--primary-color) 6%,var(--surface))}.room[data-moving] .badge{background:var(--primary-color);color:var(--text-primary-color)}.room[data-moving] .badge:after{content:"";position:absolute;inset:0;border:2px solid var(--primary-color);border-radius:50%;animation:ripple 1.6s ease-out infinite}@keyframes ripple{to{scale:1.55;opacity:0}}.door{--across: calc(var(--gap) + 4px);position:absolute;z-index:1;border:0 solid var(--wall);background:var(--surface)}.door[data-side=after]{inset-block-start:calc(50% - 22px);inset-inline-start:100%;width:var(--across);height:44px;border-block-width:2px}.door[data-side=below]{inset-block-start:100%;inset-inline-start:calc(50% - 22px);width:44px;height:var(--across);border-inline-width:2px}.legend{display:flex;flex-wrap:wrap;gap:4px 16px;padding:0 4px;color:var(--secondary-text-color);font-size:12px}.legend span{display:flex;align-items:center;gap:6px}.swatch{width:14px;height:14px;border:1px solid var(--divider-color);border-radius:4px;background:var(--wash)}.swatch[data-owner=us]{border-color:var(--primary-color);background:var(--tint)}.plot{display:grid;gap:8px;padding:12px;border:1px solid var(--divider-color);border-radius:var(--radius)}.plot>div{display:grid;grid-template-columns:fit-content(35%) 1fr;align-items:end;gap:6px 12px}.plot span{overflow:hidden;color:var(--secondary-text-color);font-size:12px;text-overflow:ellipsis;white-space:nowrap}.plot svg{width:100%;height:24px;stroke:var(--secondary-text-color);stroke-width:.7;stroke-opacity:.6}.plot span[data-own]{color:var(--accent);font-weight:500}.plot svg[data-own]{stroke:var(--primary-color);stroke-opacity:1}.plot figcaption{font-size:12px}.walk{max-width:560px;margin:0 auto}.step{display:grid;gap:16px;padding:24px 20px 16px}.step>h2{font-size:22px;font-weight:400;line-height:1.25;text-align:center;text-wrap:balance}.step>p{color:var(--secondary-text-color);text-align:center}.step>.actions{justify-content:space-between}.outcome{display:grid;gap:6px}.ring{display:grid;position:relative;place-content:center;width:176px;height:176px;margin:auto;text-align:center}.ring strong{font-size:48px;font-weight:400;font-variant-numeric:tabular-nums;line-height:1.1}.ring svg{position:absolute;inset:0;rotate:-90deg;fill:none;stroke:var(--wash);stroke-width:7}.ring .done{stroke:var(--primary-color);stroke-dasharray:100 101;stroke-linecap:round;transition:stroke-dashoffset 1s linear}.responders{display:grid;gap:8px;padding:14px 16px}.responders li{display:grid;grid-template-columns:auto 1fr 40%;align-items:center;gap:12px;min-height:36px}.responders ha-icon{color:var(--accent)}
`;var Q="/config/integrations/integration/csi_rooms";var ee=class{constructor(e){this.host=e}#e=new Map;async act(e,o={}){await this.#t({type:"call_service",domain:N,service:e,service_data:o})}async ask(e,o={}){let s={type:"call_service",domain:N,service:e,service_data:o};return(await this.#t({...s,return_response:!0})).response}send(e,o={}){return this.#t({type:`${N}/${e}`,...o})}async ensureArea(e){return(Object.values(this.host.hass.areas).find(s=>q(s,{name:e})===0)??await this.#t({type:"config/area_registry/create",name:e})).area_id}#t(e){let o=JSON.stringify(e),s=this.#e.get(o)??this.host.hass.callWS(e).finally(()=>this.#e.delete(o));return this.#e.set(o,s),s}};var dt=Object.entries({assist_satellite:"mdi:microphone",vacuum:"mdi:robot-vacuum",light:"mdi:lightbulb",media_player:"mdi:speaker",camera:"mdi:cctv",climate:"mdi:thermostat",cover:"mdi:window-shutter",lock:"mdi:lock",fan:"mdi:fan",switch:"mdi:power-plug",binary_sensor:"mdi:motion-sensor",sensor:"mdi:gauge"});function C(t){return t.ignored?"ignored":t.suggested&&t.suggested!==t.area?"suggested":t.area?t.owner==="us"?"placed":"chosen":t.hearing==="no_address"?"no_address":t.hearing==="unheard"||t.hearing==="quiet"?"unheard":"waiting"}var te=class{constructor(e){this.host=e;this.devices=[];this.#t=new Map;this.#o=0;this.#n=new Map;this.areaName=e=>this.host.hass.areas[e??""]?.name??n("common.deleted_area")}#e;#t;#o;#s;#n;get status(){return this.#e?this.#e.loaded?"running":"stopped":"connecting"}get home(){return this.#e}get walk(){return this.status==="running"&&this.home.walk.phase!=="idle"?this.home.walk:void 0}get secondsLeft(){return Math.max(0,Math.ceil((this.#o-performance.now())/1e3))}take({reset:e,home:o,devices:s,removed:i}){e&&this.#t.clear(),this.#e={...e?{}:this.#e,...o},"walk"in o&&this.walk&&(this.#o=performance.now()+this.walk.left*1e3);for(let r of i)this.#t.delete(r);for(let r of s)this.#t.set(r.id,r);(e||i.length||s.length)&&(this.devices=[...this.#t.values()].sort(q))}device(e){return this.#t.get(e)}devicesOf(e){return e.flatMap(o=>this.#t.get(o)??[])}deviceIcon(e){let{entities:o}=this.host.hass;if(o!==this.#s){this.#s=o;let i=Object.values(o).filter(r=>!r.entity_category);this.#n=Map.groupBy(i,r=>r.device_id)}let s=this.#n.get(e.id)?.map(i=>i.entity_id.split(".")[0]);return dt.find(([i])=>s?.includes(i))?.[1]??"mdi:access-point"}};var ge=()=>a`<a class="plain" href=${Q}>${n("common.settings")}</a>`;function oe({collectors:t}){return t.map(({title:e,state:o,problems:s})=>o!=="up"?E("error",n(`collector.${o}`,{name:e}),n(`collector.${o}.text`),ge()):s.length?E("warning",n("collector.problems",{name:e}),s.join(" ")):u)}var ze=(t,e,o)=>{let s=new Map;for(let i=e;i<=o;i++)s.set(t[i],i);return s},x=M(class extends T{constructor(t){if(super(t),t.type!==V.CHILD)throw Error("repeat() can only be used in text expressions")}dt(t,e,o){let s;o===void 0?o=e:e!==void 0&&(s=e);let i=[],r=[],c=0;for(let d of t)i[c]=s?s(d,c):c,r[c]=o(d,c),c++;return{values:r,keys:i}}render(t,e,o){return this.dt(t,e,o).values}update(t,[e,o,s]){let i=je(t),{values:r,keys:c}=this.dt(e,o,s);if(!Array.isArray(i))return this.ut=c,r;let d=this.ut??=[],l=[],p,h,m=0,f=i.length-1,g=0,w=r.length-1;for(;m<=f&&g<=w;)if(i[m]===null)m++;else if(i[f]===null)f--;else if(d[m]===c[g])l[g]=_(i[m],r[g]),m++,g++;else if(d[f]===c[w])l[w]=_(i[f],r[w]),f--,w--;else if(d[m]===c[w])l[w]=_(i[m],r[w]),H(t,l[w+1],i[m]),m++,w--;else if(d[f]===c[g])l[g]=_(i[f],r[g]),H(t,i[m],i[f]),f--,g++;else if(p===void 0&&(p=ze(c,g,w),h=ze(d,m,f)),p.has(d[m]))if(p.has(d[f])){let b=h.get(c[g]),me=b!==void 0?i[b]:null;if(me===null){let Ce=H(t,i[m]);_(Ce,r[g]),l[g]=Ce}else l[g]=_(me,r[g]),H(t,i[m],me),i[b]=null;g++}else Y(i[f]),f--;else Y(i[m]),m++;for(;g<=w;){let b=H(t,l[w+1]);_(b,r[g]),l[g++]=b}for(;m<=f;){let b=i[m++];b!==null&&Y(b)}return this.ut=c,Be(t,l),k}});var B=(t,e,o)=>t.commands.act("set_area",{device_id:e.id,area_id:o});function ne(t,e){let{name:o}=e,s=(c,d,l)=>({label:n(c),icon:d,run:()=>t.attempt(()=>B(t,e,l),n("done.chosen",{name:o,room:t.model.areaName(l)}))}),i=(c,d,l,p,h={})=>({label:n(c),icon:d,run:()=>t.attempt(()=>t.commands.act(p,{device_id:e.id,...h}),n(l,{name:o}))}),r=i("choice.ignore","mdi:eye-off-outline","done.ignored","ignore");switch(C(e)){case"placed":return[s("choice.accept","mdi:check",e.area),i("choice.undo","mdi:undo","done.undone","undo"),r];case"suggested":return[s("choice.accept","mdi:check",e.suggested),...e.area?[s("choice.keep","mdi:pin-outline",e.area)]:[],r];case"ignored":return[i("choice.unignore","mdi:eye-outline","done.unignored","ignore",{ignored:!1})];default:return[r]}}var se=(t,e)=>t.attempt(()=>t.commands.send("blink",{device_id:e.id}));var pt=.99,O=(...t)=>t.filter(Boolean).join(" ");function j({hearing:t,ping:e}){switch(t){case"unheard":return{brief:n(`silent.${e}`),full:O(n("hearing.unheard.text"),n(`silent.${e}.cure`))};case"quiet":return{brief:n("hearing.quiet"),full:O(n("hearing.quiet.text"),n(`silent.${e}.cure`))};case"no_address":case"listening":case"no_collector":return{brief:n(`hearing.${t}`),full:n(`hearing.${t}.text`)};default:return}}function mt(t,{status:e,candidates:o}){let s=Ee(o.slice(0,2).map(t.areaName));if(e==="between_rooms"&&s)return{brief:n("status.between",{rooms:s}),full:n("status.between.text",{rooms:s})};let[i,r]=[`status.${e}`,`status.${e}.text`];return R(i)&&R(r)?{brief:n(i),full:n(r)}:{brief:n("status.waiting"),full:n("status.waiting.text")}}function W(t,e){let o=t.areaName(e.area),s=e.evidence.map(p=>`evidence.${p}`).filter(R),i=O(...s.map(p=>n(p))),r=Me(Math.min(pt,Math.floor(e.confidence*100)/100)),c=p=>e.confidence?`${p} · ${n("device.sure",{confidence:r})}`:p;if(e.ignored)return{brief:n("device.ignored"),full:n("device.ignored.text")};if(e.suggested&&e.suggested!==e.area){let p=t.areaName(e.suggested);return e.area?{brief:n("device.moved",{here:o,there:p}),full:n("device.moved.text",{here:o,there:p})}:{brief:c(n("device.suggested",{there:p})),full:O(n("device.suggested.text",{there:p}),i,e.status==="between_rooms"&&n("device.unsure"))}}if(e.owner==="us")return e.room===e.area?{brief:c(o),full:O(n("device.placed.text"),i)}:{brief:o,full:n("device.placed_earlier.text")};if(e.area)return e.doubted?{brief:n("device.doubted",{here:o}),full:n("device.doubted.text",{here:o})}:{brief:o,full:n("device.chosen.text")};let{brief:d,full:l}=j(e)??mt(t,e);return{brief:d,full:O(l,e.owner==="cleared"&&n("device.cleared.text"))}}var ut=6,ht=2,Ke=(t,e)=>()=>t.sheets.open({kind:"device",id:e.id});function ft(t,e){return a`<button
    type="button"
    class="chip"
    title="${e.name}: ${W(t.model,e).brief}"
    data-owner=${e.owner}
    aria-haspopup="dialog"
    @click=${Ke(t,e)}
  >
    ${$(t.model.deviceIcon(e))}<span>${e.name}</span>
  </button>`}var I=(t,e)=>a`${x(e,o=>o.id,o=>ft(t,o))}`;function gt(t,e,o){return a`<li class="row">
    <button type="button" class="subject" aria-haspopup="dialog" @click=${Ke(t,e)}>
      <span class="badge">${$(t.model.deviceIcon(e))}</span>
      <span class="lines"><span>${e.name}</span><span class="quiet">${o}</span></span>
    </button>
    ${ne(t,e).slice(0,ht).map(s=>D(s.icon,`${s.label}: ${e.name}`,s.run))}
  </li>`}function A(t,e,o,{few:s=ut,describe:i=r=>W(t.model,r).brief}={}){let r=o.length>s+1,c=!r||t.screen.toggled.has(`all ${e}`),d=c?n("common.show_fewer"):n("common.show_all",{count:o.length});return a`
    <ul>
      ${x(c?o:o.slice(0,s),l=>l.id,l=>gt(t,l,i(l)))}
    </ul>
    ${r?a`<div class="below-rows">
            ${y("plain",d,()=>t.toggle(`all ${e}`),{expanded:c})}
          </div>`:u}
  `}var vt=[{name:"placed",openAtFirst:!0},{name:"waiting",openAtFirst:!0},{name:"unheard",openAtFirst:!0},{name:"no_address",openAtFirst:!1},{name:"chosen",openAtFirst:!1},{name:"ignored",openAtFirst:!1}],yt=25;function $t(t,{name:e,openAtFirst:o},s){if(!s)return u;let i=o!==t.screen.toggled.has(e),r=n(`list.${e}`);return a`<section class="fold" aria-label=${r}>
    <h3>
      <button type="button" class="subject" aria-expanded=${i} @click=${()=>t.toggle(e)}>
        <span class="lines">${r}</span>
        <span class="quiet">${s.length}</span>
        ${$(i?"mdi:chevron-up":"mdi:chevron-down")}
      </button>
    </h3>
    ${i?A(t,e,s):u}
  </section>`}var Ve=t=>t.normalize("NFD").replace(/\p{M}/gu,"").toLowerCase();function wt(t){let{model:e}=t,o=Ve(t.screen.search).split(/\s+/),s=e.devices.filter(i=>{let r=Ve(`${i.name} ${i.area?e.areaName(i.area):""} ${i.mac??""}`);return o.every(c=>r.includes(c))});return s.length?A(t,"found",s,{few:yt}):a`<p class="quiet padded" role="status">${n("list.no_match")}</p>`}function Ye(t){let e=Map.groupBy(t.model.devices,C),o=s=>t.change({search:s.target.value});return a`<section class="lists" aria-labelledby="devices">
    <h2 id="devices">${n("list.title")}</h2>
    <div class="card">
      <div class="search">
        ${$("mdi:magnify")}
        <input
          type="search"
          .value=${t.screen.search}
          placeholder=${n("list.search")}
          aria-label=${n("list.search")}
          @input=${o}
        />
      </div>
      ${t.screen.search.trim()?wt(t):vt.map(s=>$t(t,s,e.get(s.name)))}
    </div>
  </section>`}var ve=5;function bt(t,e,o,s){let{home:i,areaName:r}=t.model,c=e.area_id,d=i.movement[c],l=i.adjoining.filter(g=>g.includes(c)).flat().filter(g=>g!==c&&g in t.hass.areas),p=o.length>ve+1,h=!p||t.screen.toggled.has(`room ${c}`),m=n("common.devices",{count:o.length});d!==void 0&&(m=n(d===null?"movement.no_signal":d?"movement.on":"movement.off"));let f=Object.entries(s).filter(([,g])=>g&&l.includes(g.area_id));return a`<section class="room" ?data-moving=${d} aria-label=${e.name}>
    <header>
      <span class="badge">${$(d?"mdi:walk":Ue(e))}</span>
      <div>
        <h3>${e.name}</h3>
        <p class="quiet">${m}</p>
      </div>
    </header>
    <div class="chips">
      ${I(t,h?o:o.slice(0,ve))}
      ${p?a`<button type="button" class="chip more" aria-expanded=${h} @click=${()=>t.toggle(`room ${c}`)}>
              ${h?n("common.show_fewer"):n("common.more",{count:o.length-ve})}
            </button>`:u}
    </div>
    ${l.length?a`<p class="quiet next-to">${n("picture.next_to",{rooms:S(l.map(r))})}</p>`:u}
    ${f.map(([g])=>a`<i class="door" data-side=${g}></i>`)}
  </section>`}function Xe(t){let{columns:e}=t.screen,o=Map.groupBy(t.model.devices,r=>r.area),s=Fe(t.hass,X(t.hass));if(!s.length)return a`<section class="picture empty" aria-label=${n("picture.title")}>
      ${$("mdi:floor-plan")}
      <p>${n("picture.empty")}</p>
    </section>`;let i=r=>x(r,c=>c.area_id,(c,d)=>bt(t,c,o.get(c.area_id)??[],{after:(d+1)%e?r[d+1]:void 0,below:r[d+e]}));return a`<section class="picture" aria-labelledby="picture">
    <h2 id="picture">${n("picture.title")}</h2>
    ${s.map(([r,c])=>a`
        ${s.length>1?a`<p class="floor">${r?.name??n("common.other_areas")}</p>`:u}
        <div class="plan" style="--columns: ${e}">${i(c)}</div>
      `)}
    <p class="legend" aria-hidden="true">
      <span><i class="swatch" data-owner="us"></i>${n("list.placed")}</span>
      <span><i class="swatch"></i>${n("picture.chosen")}</span>
    </p>
  </section>`}var Ze=6,xt=3,ye=(t,e,o)=>t.commands.send("name_group",{group:e.id,area_id:o});function $e(t,e){let o=t.model.devicesOf(e.devices).find(s=>s.light);return o&&y("plain",n("group.blink"),()=>se(t,o),{icon:"mdi:lightbulb-on-outline"})}function kt(t,e){let o=t.model.devicesOf(e.devices),{guess:s}=e,i=t.model.areaName(s),r=o.length-Ze,c=()=>t.sheets.open({kind:"group",id:e.id});return a`<section class="card question">
    <h3>${n("group.question",{count:o.length})}</h3>
    <div class="chips">
      ${I(t,o.slice(0,Ze))}
      ${r>0?a`<span class="quiet">${n("common.more",{count:r})}</span>`:u}
    </div>
    <div class="actions">
      ${$e(t,e)}
      ${s?[y("plain",n("picker.another"),c),y("tonal",i,()=>t.attempt(()=>ye(t,e,s),n("done.named",{room:i})))]:y("tonal",n("group.pick"),c)}
    </div>
  </section>`}function ie(t){let{groups:e}=t.model.home,o=t.model.devices.filter(r=>C(r)==="suggested").sort((r,c)=>c.confidence-r.confidence);if(!e.length&&!o.length)return u;let s=o.filter(r=>r.status==="placed"&&r.owner==="nobody"),i=()=>t.attempt(async()=>{for(let r of s)await B(t,r,r.suggested)});return a`<section class="questions" aria-labelledby="questions">
    <h2 id="questions">${n("questions.title")}</h2>
    ${x(e,r=>r.id,r=>kt(t,r))}
    ${o.length?a`<section class="card" aria-labelledby="suggestions">
            <h3 id="suggestions" class="padded">${n("suggestions.title")}</h3>
            ${A(t,"suggested",o,{few:xt})}
            ${s.length>1?a`<div class="below-rows">
                    ${y("plain",n("suggestions.accept_sure",{count:s.length}),i)}
                  </div>`:u}
          </section>`:u}
  </section>`}function _t(t){let{devices:e,home:o}=t.model,s=e.filter(f=>f.area??!f.ignored),i=s.filter(f=>f.owner==="us").length,r=s.filter(f=>f.area).length,c=s.length-r,d=n("summary.some",{count:r,total:s.length}),l=n(o.automatic?"summary.some.automatic":"summary.some.suggest");s.length?c?r||([d,l]=[n("summary.none",{count:c}),n("summary.none.text")]):[d,l]=[n("summary.all"),n("summary.all.text")]:[d,l]=[n("summary.empty"),n("summary.empty.text")];let p=f=>`width: ${100*f/s.length}%`,h=()=>t.attempt(()=>t.commands.act("start_walk")),m=!o.collectors.some(f=>f.state==="up");return a`<section class="card summary" aria-labelledby="summary">
    <div class="lines">
      <h2 id="summary">${d}</h2>
      ${r&&c?a`<div class="meter">
              <i style=${p(i)}></i><i class="chosen" style=${p(r-i)}></i>
            </div>`:u}
      <p class="quiet">${l}</p>
    </div>
    ${s.length?y(c?"filled":"tonal",n("walk.start"),h,{icon:"mdi:walk",disabled:m}):u}
  </section>`}function Je(t){let{home:e,devices:o}=t.model;return a`<div class="overview">
    ${oe(e)} ${_t(t)}
    ${o.length?a`<div class="columns">${ie(t)}${Xe(t)}${Ye(t)}</div>`:u}
  </div>`}function P(t,e,{ticked:o=[],tick:s=n("picker.chosen"),likely:i=[]}={}){let r=X(t.hass),c=We(),d=c.filter(m=>!r.some(f=>q(f,{name:m})===0)),l=m=>t.attempt(async()=>e(await t.commands.ensureArea(m))),p=({area_id:m,name:f,icon:g})=>{let w=o.includes(m),b=w?"mdi:check":g;return a`<button
      type="button"
      class="choice"
      ?data-ticked=${w}
      ?data-likely=${i.includes(m)}
      @click=${()=>t.attempt(()=>e(m))}
    >
      ${b?$(b):u}<span>${f}</span>
      ${w?a`<span class="unseen">(${s})</span>`:u}
      ${!w&&i.includes(m)?a`<small>${n("picker.likely")}</small>`:u}
    </button>`},h=m=>a`<button
      type="button"
      class="choice new"
      aria-label=${n("picker.create",{name:m})}
      @click=${()=>l(m)}
    >
      ${$("mdi:plus")}${m}
    </button>`;return a`<div class="picker" role="group" aria-label=${n("picker.rooms")}>
    <div class="chips">
      ${x(r,m=>m.area_id,p)}
      ${x(r.length<c.length?d:[],m=>m,h)}
    </div>
    ${K({label:n("picker.name"),placeholder:n("picker.another"),verb:n("picker.add")},l)}
  </div>`}var Ct={},Qe=M(class extends T{constructor(){super(...arguments),this.ot=Ct}render(t,e){return e()}update(t,[e,o]){if(Array.isArray(e)){if(Array.isArray(this.ot)&&this.ot.length===e.length&&e.every((s,i)=>s===this.ot[i]))return k}else if(this.ot===e)return k;return this.ot=Array.isArray(e)?Array.from(e):e,this.render(e,o)}});var U=(t,e)=>{let o=t._$AN;if(o===void 0)return!1;for(let s of o)s._$AO?.(e,!1),U(s,e);return!0},re=t=>{let e,o;do{if((e=t._$AM)===void 0)break;o=e._$AN,o.delete(t),t=e}while(o?.size===0)},et=t=>{for(let e;e=t._$AM;t=e){let o=e._$AN;if(o===void 0)e._$AN=o=new Set;else if(o.has(t))break;o.add(t),Dt(e)}};function At(t){this._$AN!==void 0?(re(this),this._$AM=t,et(this)):this._$AM=t}function St(t,e=!1,o=0){let s=this._$AH,i=this._$AN;if(i!==void 0&&i.size!==0)if(e)if(Array.isArray(s))for(let r=o;r<s.length;r++)U(s[r],!1),re(s[r]);else s!=null&&(U(s,!1),re(s));else U(this,t)}var Dt=t=>{t.type==V.CHILD&&(t._$AP??=St,t._$AQ??=At)},ae=class extends T{constructor(){super(...arguments),this._$AN=void 0}_$AT(e,o,s){super._$AT(e,o,s),et(this),this.isConnected=e._$AU}_$AO(e,o=!0){e!==this.isConnected&&(this.isConnected=e,e?this.reconnected?.():this.disconnected?.()),o&&(U(this,e),re(this))}setValue(e){if(Le(this._$Ct))this._$Ct._$AI(e,this);else{let o=[...this._$Ct._$AH];o[this._$Ci]=e,this._$Ct._$AI(o,this,0)}}disconnected(){}reconnected(){}};var ce=class{constructor(e){this.G=e}disconnect(){this.G=void 0}reconnect(e){this.G=e}deref(){return this.G}},le=class{constructor(){this.Y=void 0,this.Z=void 0}get(){return this.Y}pause(){this.Y??=new Promise(e=>this.Z=e)}resume(){this.Z?.(),this.Y=this.Z=void 0}};var tt=t=>!Ie(t)&&typeof t.then=="function",ot=1073741823,we=class extends ae{constructor(){super(...arguments),this._$Cwt=ot,this._$Cbt=[],this._$CK=new ce(this),this._$CX=new le}render(...e){return e.find(o=>!tt(o))??k}update(e,o){let s=this._$Cbt,i=s.length;this._$Cbt=o;let r=this._$CK,c=this._$CX;this.isConnected||this.disconnected();for(let d=0;d<o.length&&!(d>this._$Cwt);d++){let l=o[d];if(!tt(l))return this._$Cwt=d,l;d<i&&l===s[d]||(this._$Cwt=ot,i=0,Promise.resolve(l).then(async p=>{for(;c.get();)await c.get();let h=r.deref();if(h!==void 0){let m=h._$Cbt.indexOf(l);m>-1&&m<h._$Cwt&&(h._$Cwt=m,h.setValue(p))}}))}return k}disconnected(){this._$CK.disconnect(),this._$CX.pause()}reconnected(){this._$CK.reconnect(this),this._$CX.resume()}},nt=M(we);var be=20;function Et({name:t,activity:e},o){let s=e.map((i,r)=>i===null?"":`M${r+.5} ${be}v-${Math.max(1,i*be).toFixed(1)}`);return a`
    <span ?data-own=${o===0}>${t??a`<i>${n("plot.other_rooms")}</i>`}</span>
    <svg
      viewBox="0 0 ${e.length} ${be}"
      preserveAspectRatio="none"
      ?data-own=${o===0}
      aria-hidden="true"
    >
      <path d=${s.join("")} />
    </svg>
  `}function st(t){return t.length?a`<figure class="plot">
    <div>${t.map(Et)}</div>
    <figcaption class="quiet">${n(t.length>1?"plot.together":"plot.alone")}</figcaption>
  </figure>`:u}function Mt(t,{id:e}){let o=({series:s,rate:i})=>a`${st(s)}${i?a`<p class="quiet">${n("device.rate",{rate:i})}</p>`:u}`;return Qe([e,t.model.home.grouped_at],()=>nt(t.commands.send("device",{device_id:e}).then(o,()=>u)))}function Pt(t,e){let o=r=>t.attempt(()=>t.commands.act("link",{device_id:e.id,mac:r})),s=`address.source.${e.link??""}`,i={label:n("address.field"),placeholder:"aa:bb:cc:dd:ee:ff",verb:n("address.link"),literal:!0};return a`
    ${["no_address","unheard"].includes(e.hearing)?a`<h3>${n(e.mac?"address.other":"address.title")}</h3>
            ${K(i,o)}`:u}
    <div class="foot">
      <span class="quiet lines">${[e.mac,R(s)&&n(s)].filter(Boolean).join(" · ")}</span>
      ${e.link==="hand"?y("plain",n("address.unlink"),()=>o()):u}
      <a class="plain" href="/config/devices/device/${e.id}">${n("device.page")}</a>
    </div>
  `}function it(t,e){let{brief:o,full:s}=W(t.model,e),i=!!(e.area??e.suggested),r=i&&!e.ignored&&e.hearing!=="no_address"?j(e):void 0,c=e.moved_at&&new Date(e.moved_at*1e3).toLocaleDateString(De()),d=i?[e.suggested]:e.candidates.slice(0,2);return{title:e.name,icon:t.model.deviceIcon(e),subtitle:o,action:e.light?D("mdi:lightbulb-on-outline",n("device.blink",{name:e.name}),()=>se(t,e)):u,body:a`
      <p aria-live="polite">${s} ${c?n("device.moved_on",{date:c}):u}</p>
      ${r?a`<p class="quiet">${r.full}</p>`:u} ${Mt(t,e)}
      <div class="actions start">
        ${ne(t,e).map(({label:l,icon:p,run:h})=>y(p==="mdi:check"?"filled":"plain",l,h,{icon:p}))}
      </div>
      <h3>${n(e.area?"device.another_room":"device.which_room")}</h3>
      ${P(t,l=>B(t,e,l),{ticked:[e.area],likely:d})}
      ${Pt(t,e)}
    `}}function Nt(t,e){let o=t.model.devicesOf(e.devices);return{title:n("group.question",{count:o.length}),icon:"mdi:help",subtitle:n("common.devices",{count:o.length}),body:a`
      <p>${S(o.map(s=>s.name))}</p>
      <div class="actions start">${$e(t,e)}</div>
      ${P(t,s=>ye(t,e,s),{likely:[e.guess]})}
    `}}function Rt(t,e){let o=s=>()=>t.attempt(()=>t.commands.act(s));return{title:n("walk.end"),icon:"mdi:walk",body:a`
      <p>${n("walk.end.text",{rooms:S(e.walked.map(t.model.areaName))})}</p>
      <div class="actions">
        ${y("plain",n("walk.end.forget"),o("cancel_walk"))}
        ${y("filled",n("walk.end.keep"),o("finish_walk"))}
      </div>
    `}}function qt(t){let e=async()=>{let{url:o}=await t.commands.ask("export_recording"),{pathname:s,search:i}=new URL(o,location.origin);Object.assign(document.createElement("a"),{href:s+i,download:""}).click(),t.sheets.close()};return{title:n("recording.title"),icon:"mdi:download",body:a`
      <p>${n("recording.text")}</p>
      <p>${n("recording.privacy")}</p>
      ${t.model.home.recorded?a`<div class="actions">${y("filled",n("recording.download"),()=>t.attempt(e))}</div>`:a`<p class="quiet">${n("recording.empty")}</p>`}
    `}}function rt(t){let{shown:e}=t.sheets,{home:o,walk:s}=t.model;switch(e?.kind){case"device":{let i=t.model.device(e.id);return i&&it(t,i)}case"group":{let i=o.groups.find(({id:r})=>r===e.id);return i&&Nt(t,i)}case"end_walk":return s?.phase==="ready"||s?.phase==="walking"?Rt(t,s):void 0;case"recording":return qt(t);case void 0:return}}var xe=()=>history.state?.csiRoomsSheet,de=class{constructor(e){this.host=e;this.#t=!1;this.#o=!1;this.close=()=>{this.shown&&xe()&&!this.#o&&(this.#o=!0,history.back()),this.#i(void 0)};this.#r=()=>{let e=this.#o&&this.shown;this.#o=!1,e?this.open(e):this.#i(xe())};e.addController(this)}#e;#t;#o;hostConnected(){window.addEventListener("popstate",this.#r)}hostDisconnected(){window.removeEventListener("popstate",this.#r),this.shown=void 0,this.#n?.close()}hostUpdated(){let e=this.#n;this.#t?e?.open||e?.showModal():(this.shown&&this.close(),e?.close())}open(e){this.#i(e),this.#o||history[xe()?"replaceState":"pushState"]({csiRoomsSheet:e},"")}showError(e){this.#e=e,this.host.requestUpdate()}render(e){return this.#t=!!e,a`<dialog aria-labelledby="sheet" @close=${()=>{this.#n?.open||this.close()}} @click=${i=>{i.target===i.currentTarget&&this.close()}}>
      ${e?Z(this.shown,this.#s(e)):u}
    </dialog>`}#s(e){return a`
      <div class="head">
        <span class="badge">${$(e.icon)}</span>
        <div class="lines">
          <h2 id="sheet">${e.title}</h2>
          <span class="quiet">${e.subtitle}</span>
        </div>
        ${e.action}
        <button type="button" class="round" aria-label=${n("common.close")} autofocus @click=${this.close}>
          ${$("mdi:close")}
        </button>
      </div>
      ${this.#e?E("error",n("error.title"),this.#e):u}
      <div class="body">${e.body}</div>
    `}get#n(){return this.host.shadowRoot?.querySelector("dialog")}#i(e){this.shown=e,this.showError(void 0)}#r};var L=(t,e)=>a`<section class="card step">
    <h2 tabindex="-1" data-step>${t}</h2>
    ${e}
  </section>`,F=(t,e,o)=>()=>t.attempt(()=>t.commands.act(e,o));function pe(t,e){let o=()=>t.sheets.open({kind:"end_walk"});return y("plain",n("walk.cancel"),e.walked.length?o:F(t,"cancel_walk"))}function ke(t,e,o,s){let i=Math.round(t*100);return a`<div
    class="ring"
    role="progressbar"
    aria-label=${e}
    aria-valuenow=${i}
    aria-valuetext="${o} ${s}"
  >
    <svg viewBox="0 0 100 100" aria-hidden="true">
      <circle cx="50" cy="50" r="45" />
      <circle class="done" cx="50" cy="50" r="45" pathLength="100" style="stroke-dashoffset: ${100-i}" />
    </svg>
    <strong>${o}</strong>
    <span class="quiet">${s}</span>
  </div>`}var Tt=6,Ht=.15,at=(t,e)=>t.commands.act("walk_room",{area_id:e});function Ot(t,e){let o=t.model.devices.filter(c=>!c.ignored&&c.hearing!=="no_address"),s=o.filter(c=>!e.heard.includes(c.id)),i=o.length-s.length,r=c=>j(c)?.brief??n("hearing.listening");return[L(n("walk.prepare"),a`
        ${ke(i/(o.length||1),n("walk.heard"),i,n("walk.heard_of",{total:o.length}))}
        <p>${n(s.length?"walk.switch_on":"walk.all_answer")} ${n("walk.keep_still")}</p>
        <div class="actions">
          ${pe(t,e)}
          ${y("filled",n("common.continue"),()=>t.change({walkPrepared:!0}),{disabled:!i})}
        </div>
      `),s.length?a`<section class="card">
          <h3 class="padded">${n("walk.not_heard")}</h3>
          ${A(t,"missing",s,{describe:r})}
        </section>`:u]}function It(t,e){let o=e.walked.at(-1);return L(o?n("walk.room_done",{room:t.model.areaName(o)}):n("common.which_room"),a`
      <p>${n(o?"walk.next_room":"walk.first_room")}</p>
      ${P(t,s=>at(t,s),{ticked:e.walked,tick:n("walk.walked")})}
      <div class="actions">
        ${pe(t,e)}
        ${o?y("filled",n("walk.finish",{count:e.walked.length}),F(t,"finish_walk")):u}
      </div>
    `)}function Lt(t,e){let{model:o}=t,s=o.secondsLeft,i=s>e.seconds/2+1,r=`change ${e.area??""}`,c=i&&t.screen.toggled.has(r),d=h=>(t.toggle(r),at(t,h)),l=h=>e.responses[h.id]??0,p=o.devices.filter(h=>l(h)>=Ht).sort((h,m)=>l(m)-l(h)).slice(0,Tt);return[L(n("walk.around",{room:o.areaName(e.area)}),a`
        ${ke(1-s/e.seconds,n("walk.time"),s,n("walk.seconds_left",{count:s}))}
        <p>${n("walk.keep_moving")}</p>
        <div class="actions">
          ${pe(t,e)}
          ${y("plain",n("walk.wrong_room"),()=>t.toggle(r),{disabled:!i,expanded:c})}
        </div>
        ${c?P(t,d,{ticked:[e.area]}):u}
      `),a`<section class="card responders" aria-labelledby="responding">
      <h3 id="responding">${n("walk.responding")}</h3>
      ${p.length?u:a`<p class="quiet">${n("walk.responding.none")}</p>`}
      <ul>
        ${p.map(h=>a`<li>
              ${$(o.deviceIcon(h))}<span class="name">${h.name}</span>${Pe(l(h))}
            </li>`)}
      </ul>
    </section>`]}function Bt(){return L(n("walk.finishing"),a`<div class="spinner"></div>
      <p>${n("walk.finishing.text")}</p>`)}function jt(t,e){let{devices:o,areaName:s}=t.model,i=Map.groupBy(o,p=>p.area),r=e.walked.reduce((p,h)=>p+(i.get(h)?.length??0),0),c=o.filter(p=>["waiting","unheard"].includes(C(p))),d=p=>a`<section class="outcome" aria-label=${s(p)}>
      <h3>${s(p)}</h3>
      <div class="chips">
        ${i.has(p)?I(t,i.get(p)??[]):a`<span class="quiet">${n("result.no_device")}</span>`}
      </div>
    </section>`,l={devices:n("common.devices",{count:r}),count:e.walked.length};return[L(r?n("result.title",l):n("result.nothing"),a`
        ${e.walked.map(d)}
        ${e.again.length?a`<p>${n("result.again",{rooms:S(e.again.map(s))})}</p>`:u}
        ${e.walked.length===1&&!r?a`<p>${n("result.two_rooms")}</p>`:u}
        <div class="actions">
          ${y("plain",n("result.more"),F(t,"start_walk"))}
          ${y("filled",n("common.done"),F(t,"cancel_walk"))}
        </div>
      `),ie(t),c.length?a`<section class="card">
          <h3 class="padded">${n("result.left")}</h3>
          ${A(t,"left",c)}
        </section>`:u]}var Wt={prepare:Ot,pick:It,walking:Lt,finishing:Bt,done:jt};function _e({model:{walk:t},screen:e}){return t?.phase!=="ready"?t?.phase:e.walkPrepared||t.walked.length?"pick":"prepare"}function ct(t,e){let o=_e(t);return a`<div class="walk">${oe(t.model.home)}${Z(o,o&&Wt[o](t,e))}</div>`}var Ut=250,Ft=[700,1400,1700],Gt=["areas","floors","entities","dockedSidebar","connected"],G=class extends Ne{constructor(){super();this.narrow=!1;this.screen={search:"",toggled:new Set,walkPrepared:!1,columns:2};this.model=new te(this);this.commands=new ee(this);this.sheets=new de(this);this.#o=new ResizeObserver(()=>{let o=2+Ft.filter(s=>this.clientWidth>=s).length;o!==this.screen.columns&&this.change({columns:o})});new Te(this),new J(this,()=>({type:`${N}/subscribe`}),o=>this.model.take(o)),He(this)}static{this.styles=[he(Oe),he(Ge)]}#e;#t;#o;connectedCallback(){super.connectedCallback(),this.#o.observe(this)}disconnectedCallback(){super.disconnectedCallback(),this.#o.disconnect()}change(o){this.screen={...this.screen,...o}}toggle(o){let s=new Set(this.screen.toggled);s.delete(o)||s.add(o),this.change({toggled:s})}async attempt(o,s){this.sheets.showError(void 0);try{await o()}catch(i){let r=await qe(this.hass,i);return this.sheets.shown?this.sheets.showError(r):z(this,"hass-notification",{message:r}),!1}return s&&!this.sheets.shown&&z(this,"hass-notification",{message:s}),!0}hassChanged(o){return Gt.some(s=>this.hass[s]!==o[s])}render(){let o=this.model.status==="running";return a`
      ${this.model.walk?fe(this,n("walk.title")):fe(this,"CSI Rooms",o?this.#n():u)}
      <main>${this.#s()}</main>
      ${this.sheets.render(o?rt(this):void 0)}
    `}updated(o){super.updated(o);let[s,i]=[this.#e,_e(this)];this.#e=i,clearTimeout(this.#t),i==="walking"&&this.isConnected&&(this.#t=window.setTimeout(()=>this.requestUpdate(),Ut)),i!==s&&(i||this.change({walkPrepared:!1}),s==="walking"&&z(this,"haptic","success"),this.scrollIntoView(),this.renderRoot.querySelector("[data-step]")?.focus({preventScroll:!0}))}#s(){let{status:o,walk:s}=this.model;return o==="connecting"?a`<div class="spinner" role="progressbar" aria-label=${n("common.loading")}></div>`:o==="stopped"?E("warning",n("stopped.title"),n("stopped.text"),ge()):s?ct(this,s):Je(this)}#n(){let o=()=>this.attempt(()=>this.commands.act("regroup"),n("tools.regrouped"));return a`
      <span aria-busy=${this.model.home.grouping}>${D("mdi:refresh",n("tools.regroup"),o)}</span>
      ${D("mdi:download",n("recording.title"),()=>this.sheets.open({kind:"recording"}))}
      <a class="round" href=${Q} title=${n("common.settings")} aria-label=${n("common.settings")}>
        ${$("mdi:cog")}
      </a>
    `}};ue([Ae({type:Boolean})],G.prototype,"narrow",2),ue([Se()],G.prototype,"screen",2);Re("csi-rooms-panel",G);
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
